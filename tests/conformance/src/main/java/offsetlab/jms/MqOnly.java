package offsetlab.jms;

import java.util.HashMap;
import java.util.Map;
import offsetlab.Unplayable;

/**
 * Watches one queue for the IBM MQ rules that Artemis does not share, and ends the replay where one
 * would decide the answer. Those rules rest on IBM's documentation.
 */
final class MqOnly {
  private static final String DEFAULT_MAX_DEPTH = "5000";

  /** A connection's uncommitted puts: when the first and the last were made, and how many. */
  private record OpenPuts(long first, long last, int count) {}

  final Map<String, String> settings = new HashMap<>();
  private final Map<String, OpenPuts> open = new HashMap<>();
  private long puts;
  private long lastVisible;

  /** {@code by} is null outside a unit of work. */
  void put(String by, long visibleDepth) {
    allow("put");
    long depth = visibleDepth + open.values().stream().mapToInt(OpenPuts::count).sum();
    if (depth >= Long.parseLong(settings.getOrDefault("maxdepth", DEFAULT_MAX_DEPTH))) {
      throw new Unplayable("JMS has no MAXDEPTH");
    }
    puts++;
    if (by == null) {
      lastVisible = puts;
    } else {
      open.merge(by, new OpenPuts(puts, puts, 1), (old, next) -> new OpenPuts(old.first(), puts, old.count() + 1));
    }
  }

  void allow(String call) {
    if ("disabled".equals(settings.get(call))) {
      throw new Unplayable("JMS cannot inhibit a queue");
    }
  }

  void commit(String by) {
    OpenPuts committed = open.remove(by);
    if (committed != null) {
      if (committed.first() < lastVisible) {
        throw new Unplayable("MQ orders messages by the time of the put, Artemis by that of the commit");
      }
      lastVisible = committed.last();
    }
  }

  void backOut(String by) {
    open.remove(by);
  }

  /** CURDEPTH counts uncommitted puts, and Artemis does not see them. */
  boolean depthIsComparable() {
    return open.isEmpty();
  }
}
