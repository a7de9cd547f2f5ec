package org.apache.kafka.common.utils;

import java.util.function.Supplier;
import offsetlab.kafka.Clock;

/**
 * Stands before Kafka's class of this name on the class path, so that {@code Time.SYSTEM}, which
 * the broker and the clients all read, tells the script's time. No other Kafka class is replaced.
 */
final class SystemTime implements Time {
  private static final SystemTime INSTANCE = new SystemTime();

  public static SystemTime getSystemTime() {
    return INSTANCE;
  }

  @Override
  public long milliseconds() {
    return Clock.now();
  }

  /** Left running: Kafka uses it for plumbing, such as the controller's event queue. */
  @Override
  public long nanoseconds() {
    return System.nanoTime();
  }

  @Override
  public void sleep(long ms) {
    Utils.sleep(ms);
  }

  /** Has no deadline, as the clock stands still during a command. The watchdog ends a hang. */
  @Override
  public void waitObject(Object monitor, Supplier<Boolean> done, long deadlineMs)
      throws InterruptedException {
    synchronized (monitor) {
      while (!done.get()) {
        monitor.wait();
      }
    }
  }
}
