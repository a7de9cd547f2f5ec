package offsetlab.spring;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.springframework.core.NestedExceptionUtils;
import tools.jackson.databind.json.JsonMapper;

/** Reads a {@link Configuration} from each line of its input, and prints a line with what became of it. */
public final class Main {
  private Main() {}

  /** With the argument {@code table}, prints the Java clients' settings instead. */
  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    // The broker's threads would keep the JVM alive.
    try (var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      if (arguments.length > 0) {
        answers.print(SettingsTable.text());
      } else {
        var json = new JsonMapper();
        var broker = new Broker();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
          answers.println(json.writeValueAsString(answer(json.readValue(line, Configuration.class), broker)));
        }
      }
      answers.flush();
      Runtime.getRuntime().halt(0);
    } catch (Exception | LinkageError error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static Map<String, Object> answer(Configuration given, Broker broker) throws Exception {
    if (given.kind().equals("java")) {
      try {
        return Map.of("clients", Clients.ofFile(given, broker));
      } catch (KafkaException error) {
        return refusal(error);
      }
    }
    // The binder makes its own topics.
    if (given.code().contains("consumer")) {
      broker.createTopic(given.topic());
    }
    var deliveries = new Deliveries();
    try (var application = Application.start(given, broker.address, deliveries)) {
      var effective = new Effective(application, given);
      for (String name : given.countsDeliveries() ? effective.containers.keySet() : Set.<String>of()) {
        Map<String, String> settings = effective.clients.get(name);
        // The first has no commit to start from. The second can pause for good after a failure.
        if (!settings.get("auto.offset.reset").equals("none") && !settings.get("asyncAcks").equals("true")) {
          String topic = effective.containers.get(name).getContainerProperties().getTopics()[0];
          settings.put("max-attempts", deliveries.count(broker, topic));
        }
      }
      return Map.of("clients", effective.clients);
    } catch (RuntimeException error) {
      return refusal(error);
    }
  }

  private static Map<String, Object> refusal(RuntimeException error) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
    String line = cause.getClass().getSimpleName() + ": " + cause.getMessage();
    return Map.of("error", String.format("%.140s", line.lines().findFirst().orElseThrow()));
  }
}
