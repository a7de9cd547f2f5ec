package offsetlab.kafka;

/** The time of day for all Kafka code in this JVM. Once stopped, only {@code wait} moves it. */
public final class Clock {
  private static volatile long stoppedAt = -1;

  private Clock() {}

  public static long now() {
    long time = stoppedAt;
    return time < 0 ? System.currentTimeMillis() : time;
  }

  static void stopAt(long time) {
    stoppedAt = time;
  }
}
