package offsetlab.kafka;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which process stands behind each of Kafka's random member ids, in the order that they joined. */
final class Roster {
  /** A client id is the name in the script, a space, and a count of starts. */
  record Identity(String clientId, String instanceId) {
    boolean isStatic() {
      return instanceId != null;
    }

    String name() {
      int space = clientId.lastIndexOf(' ');
      return space < 0 ? clientId : clientId.substring(0, space);
    }

    /** Static members come first, by instance id. The others follow by name. */
    String rank() {
      return isStatic() ? "0" + instanceId : "1" + clientId;
    }
  }

  private final Map<String, Identity> known = new LinkedHashMap<>();
  private Identity polling;

  /** A member id comes into being only in a poll, so a new one belongs to this process. */
  synchronized void nowPolling(Identity identity) {
    polling = identity;
  }

  /** A static member keeps its first client id when another process takes its place, so that id is no guide. */
  synchronized void enrol(String memberId, String clientId, String instanceId) {
    boolean tookOver = polling != null && instanceId != null && instanceId.equals(polling.instanceId());
    known.putIfAbsent(memberId, tookOver ? polling : new Identity(clientId, instanceId));
  }

  synchronized Identity of(String memberId) {
    return known.getOrDefault(memberId, polling);
  }

  /** The newest member id of this process, or the empty one. */
  synchronized String idOf(Identity identity) {
    return known.keySet().stream().filter(id -> known.get(id).equals(identity)).reduce("", (older, newer) -> newer);
  }

  /** The rank of the member whose id ends this text, or null. */
  synchronized String rankAtEndOf(String text) {
    return known.keySet().stream().filter(text::endsWith).map(id -> known.get(id).rank()).findAny().orElse(null);
  }

  synchronized List<String> inJoinOrder() {
    return new ArrayList<>(known.keySet());
  }

  synchronized void clear() {
    known.clear();
  }
}
