package offsetlab;

import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Waiting is always for a condition, never for a time, so a slow machine gets the same answers. */
public final class Await {
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 5_000_000;

  private Await() {}

  public static void until(Callable<Boolean> condition) throws Exception {
    long pause = FIRST_PAUSE_NANOS;
    while (!condition.call()) {
      LockSupport.parkNanos(pause);
      pause = Math.min(pause + pause / 2, LONGEST_PAUSE_NANOS);
    }
  }
}
