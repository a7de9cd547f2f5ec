package offsetlab.spring;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Counts how often a listener is handed a record that always throws. */
final class Deliveries implements Code.Work {
  /** More than any generated configuration asks for. */
  private static final int ENDLESS = 15;

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Map<String, Integer> counts = new ConcurrentHashMap<>();

  @Override
  public void on(List<String> values) {
    values.forEach(value -> counts.merge(value, 1, Integer::sum));
    if (values.contains("bad") && counts.get("bad") < ENDLESS) {
      throw new IllegalStateException("This record always throws");
    }
  }

  /** A number, {@code endless}, or that the listener is not handed the next record. */
  String count(Broker broker, String topic) throws InterruptedException, ExecutionException {
    try {
      return countInTime(broker, topic);
    } catch (TimeoutException stall) {
      return stall.getMessage();
    }
  }

  private String countInTime(Broker broker, String topic)
      throws InterruptedException, ExecutionException, TimeoutException {
    counts.clear();
    // A consumer that starts at the end of the log misses what is sent before it has joined.
    sendUntilSeen(broker, topic, "before");
    broker.send(topic, "bad");
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!counts.containsKey("bad")) {
      pause(deadline, topic);
    }
    sendUntilSeen(broker, topic, "after");
    // A batch that is fetched again holds both, so the end is a call without the bad record.
    for (int last = 0, round = 0; last != counts.get("bad"); round++) {
      last = counts.get("bad");
      sendUntilSeen(broker, topic, "after " + round);
    }
    return counts.get("bad") < ENDLESS ? counts.get("bad").toString() : "endless";
  }

  private void sendUntilSeen(Broker broker, String topic, String value)
      throws InterruptedException, ExecutionException, TimeoutException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!counts.containsKey(value)) {
      broker.send(topic, value);
      pause(deadline, topic);
    }
  }

  private static void pause(Instant deadline, String topic) throws InterruptedException, TimeoutException {
    if (Instant.now().isAfter(deadline)) {
      throw new TimeoutException("Nothing reads " + topic);
    }
    Thread.sleep(30);
  }
}
