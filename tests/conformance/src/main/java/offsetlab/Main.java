package offsetlab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import offsetlab.jms.Artemis;
import offsetlab.jms.QueueScenario;
import offsetlab.kafka.Broker;
import offsetlab.kafka.KafkaScenario;

/**
 * Reads one script a line, as {@code offsetlab commands} prints it, replays it on real brokers and
 * writes one {@link Replay.Result} a line.
 */
public final class Main {
  /** Only a hang takes this long: nothing in a replay waits for the wall clock. */
  private static final long WATCHDOG_SECONDS = Long.getLong("watchdog.seconds", 300);

  private static final String PLAYER = "player";

  private Main() {}

  public static void main(String[] arguments) {
    int status = 0;
    try {
      serve();
    } catch (Exception | LinkageError failure) {
      failure.printStackTrace();
      status = 1;
    }
    // The brokers' threads would keep the JVM alive. The caller removes their files.
    Runtime.getRuntime().halt(status);
  }

  private static void serve() throws Exception {
    var results = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // Kafka's tools talk on standard output.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    var scripts = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var json = new ObjectMapper();
    ExecutorService player = Executors.newSingleThreadExecutor(work -> new Thread(work, PLAYER));
    Broker kafka = watch(player.submit(Broker::new));
    Artemis artemis = watch(player.submit(Artemis::new));
    int count = 0;
    for (String line; (line = scripts.readLine()) != null; ) {
      JsonNode commands = json.readTree(line).get("commands");
      String prefix = "s" + count++ + ".";
      var scenarios = List.of(new KafkaScenario(kafka, prefix), new QueueScenario(artemis, prefix));
      var result = watch(player.submit(() -> Replay.run(commands, scenarios)));
      results.println(json.writeValueAsString(result));
    }
  }

  private static <T> T watch(Future<T> work) throws Exception {
    try {
      return work.get(WATCHDOG_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException hang) {
      Thread.getAllStackTraces()
          .forEach(
              (thread, stack) -> {
                if (thread.getName().equals(PLAYER)) {
                  hang.setStackTrace(stack);
                }
              });
      throw hang;
    }
  }
}
