package offsetlab;

/** When a periodic task is due, on a broker that started with the script. */
public record Schedule(long first, long period) {
  public static Schedule every(long period, long start) {
    return new Schedule(start + period, period);
  }

  public long nextAfter(long time) {
    return time < first ? first : time + period - (time - first) % period;
  }

  public boolean isDueAt(long time) {
    return nextAfter(time - 1) == time;
  }
}
