package offsetlab.spring;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * An application, and the fault that it is to meet.
 *
 * @param name also that of its topic
 * @param program {@code listener}, {@code binding}, {@code function}, {@code producer} or {@code librdkafka}
 * @param properties the text of its configuration file
 * @param fault as {@code offsetlab explore} calls it
 * @param moment that of a crash, or null
 */
record Play(String name, String program, String properties, String fault, Moment moment) {
  enum Moment {
    /** Before the work on the first record that the application is ever handed. */
    FIRST_RECORD,
    /** Before the work on B, once the commit has passed A. */
    COMMIT_OF_A,
    /** Before the work on B, once the commit has passed B. */
    COMMIT_OF_B,
    /** After the work on B, before the handler returns. */
    AFTER_WORK
  }

  /** Each field has one letter for a record, in order of time. */
  record Outcome(String accepted, String handed, String effects, String deadLetters, String committed) {}

  String output() {
    return name + "-out";
  }

  Configuration forSpring() {
    String code = Map.of("listener", "consumer", "binding", "audit", "function", "bill").get(program);
    var files = Map.of("application.properties", properties);
    return new Configuration(code.equals("consumer") ? "boot" : "stream", files, Map.of(), null, List.of(code), name, false);
  }

  Properties forClient(String brokers) throws IOException {
    var settings = new Properties();
    settings.load(new StringReader(properties));
    settings.put("bootstrap.servers", brokers);
    return settings;
  }
}
