package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import offsetlab.Await;
import offsetlab.Unplayable;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.LeaveGroupRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A librdkafka consumer as a member of its group: when it is at rest, and its timers on the script's clock. */
final class LibrdkafkaMember {
  final LibrdkafkaProcess process;
  final String groupId;

  /** What the client said of itself when it last came to rest. */
  JsonNode view;

  private final Broker broker;
  private final long started = Clock.now();
  private long lastBeat;
  private long lastPoll;
  private long lastAutoCommit = started;
  private boolean overstayed;

  LibrdkafkaMember(Broker broker, Map<String, String> settings, List<String> topics) throws Exception {
    this.broker = broker;
    groupId = settings.get("group.id");
    process = new LibrdkafkaProcess("consumer", settings, topics);
    view = process.call("look");
  }

  String state() {
    return view.get("state").asText();
  }

  private String memberId() {
    return view.get("member").asText();
  }

  private long setting(String name) {
    return process.started.get(name).asLong();
  }

  private boolean isParked() {
    return state().equals("wait-join") || state().equals("wait-sync");
  }

  /** Waits until it has heard from the coordinator, or is parked there. True if it is then as it was before. */
  boolean settle() throws Exception {
    List<String> before = List.of(state(), memberId());
    boolean wasParked = isParked();
    view = process.call("look");
    // Only one is under way at a time, so the second to go out shows that the first was answered.
    long heartbeats = view.get("heartbeats").asLong() + 2;
    Await.until(
        () -> {
          if (isAtRest(heartbeats)) {
            return true;
          }
          view = process.call("look");
          return false;
        });
    lastBeat = Clock.now();
    if (wasParked || isParked()) {
      // A member that waits in a join counts as being inside a poll.
      lastPoll = Clock.now();
    }
    return before.equals(List.of(state(), memberId()));
  }

  private boolean isAtRest(long heartbeats) throws Exception {
    if (overstayed) {
      return memberId().isEmpty() && view.get("unanswered").asInt() == 0 && !state().equals("steady");
    }
    return switch (state()) {
      case "idle" -> true;
      case "wait-join" -> broker.groups.holdsJoin(groupId, memberId());
      case "wait-sync" -> broker.groups.holdsSync(groupId, memberId());
      case "steady", "wait-assign-call", "wait-unassign-call" -> view.get("heartbeats").asLong() >= heartbeats;
      default -> false;
    };
  }

  void polled() {
    lastPoll = Clock.now();
    overstayed = false;
  }

  long nextDeadline() {
    if (!isActive()) {
      return Long.MAX_VALUE;
    }
    long beat = lastBeat + setting("session.timeout.ms") - 1;
    return Math.min(beat, Math.min(pollDeadline(), nextAutoCommit()));
  }

  boolean isInGroup() {
    return !overstayed && !state().equals("idle");
  }

  private boolean isActive() {
    return isInGroup() && !isParked();
  }

  private long pollDeadline() {
    return lastPoll + setting("max.poll.interval.ms");
  }

  /** The timer has ticked since the client was made, whether or not the clock stopped for it. */
  private long nextAutoCommit() {
    long interval = setting("auto.commit.interval.ms");
    return interval == 0 ? Long.MAX_VALUE : lastAutoCommit + interval - (lastAutoCommit - started) % interval;
  }

  /** True if it has left the group. */
  boolean expirePoll() throws Exception {
    if (!isActive() || pollDeadline() > Clock.now()) {
      return false;
    }
    if (state().equals("wait-assign-call")) {
      throw new Unplayable("librdkafka does not watch max.poll.interval.ms as Java does until it takes its assignment");
    }
    process.call("overstay");
    overstayed = true;
    return true;
  }

  /** True if the timer has run. */
  boolean tickAutoCommit() throws Exception {
    lastAutoCommit = Clock.now() - 1;
    boolean due = nextAutoCommit() == Clock.now();
    lastAutoCommit = Clock.now();
    if (due) {
      process.call("auto_commit");
    }
    return due;
  }

  void requireNotParked() {
    if (isParked()) {
      throw new Unplayable("librdkafka's commit would queue behind its join");
    }
  }

  /** Gives the commit callbacks that ran on the way out. */
  JsonNode close() throws Exception {
    if (isParked()) {
      // Its LeaveGroup would queue behind the parked request. It holds no partitions, and so commits nothing.
      process.call("serve");
      var request = new LeaveGroupRequest.Builder(groupId, List.of(new MemberIdentity().setMemberId(memberId()))).build();
      JsonNode callbacks = process.call("callbacks");
      process.kill();
      SideChannel.send(broker.node, new RequestHeader(ApiKeys.LEAVE_GROUP, request.version(), "", 0), request);
      return callbacks;
    }
    process.call("close");
    return process.call("callbacks");
  }
}
