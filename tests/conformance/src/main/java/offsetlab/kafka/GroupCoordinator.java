package offsetlab.kafka;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import kafka.server.BrokerServer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.coordinator.common.runtime.CoordinatorRuntime;
import org.apache.kafka.coordinator.group.GroupMetadataManager;
import org.apache.kafka.coordinator.group.classic.ClassicGroup;

/** A look inside the broker's group coordinator, to know when waiting is over. Never an answer. */
final class GroupCoordinator {
  private static final TopicPartition OFFSETS = new TopicPartition(Topic.GROUP_METADATA_TOPIC_NAME, 0);

  final GroupTimer timer = new GroupTimer();
  private final CoordinatorRuntime<?, ?> runtime;

  GroupCoordinator(BrokerServer server) {
    runtime = Internals.get(server.groupCoordinator(), "runtime", CoordinatorRuntime.class);
    Internals.set(Internals.get(runtime, "timer"), "timer", timer);
  }

  /** Returns once the coordinator has handled all that it was given before. */
  void catchUp() throws Exception {
    runtime.scheduleReadOperation("catch-up", OFFSETS, (shard, offset) -> true).get();
  }

  boolean exists(String groupId) throws Exception {
    return test(groupId, group -> true);
  }

  /** Whether the member's JoinGroup request is parked until other members join. */
  boolean holdsJoin(String groupId, String memberId) throws Exception {
    return test(
        groupId,
        group ->
            group.hasMember(memberId)
                && group.member(memberId).isAwaitingJoin()
                && !group.hasAllMembersJoined());
  }

  /** Whether the member's SyncGroup request is parked until the leader sends the assignment. */
  boolean holdsSync(String groupId, String memberId) throws Exception {
    return test(
        groupId,
        group ->
            group.hasMember(memberId)
                && group.member(memberId).isAwaitingSync()
                && !group.member(group.leaderOrNull()).isAwaitingSync());
  }

  /**
   * Kafka keeps members in a hash map under random ids, so who succeeds a leader is chance. This
   * fixes the order to that of joining, which is one of the orders that chance can give.
   */
  void keepJoinOrder(String groupId) throws Exception {
    test(
        groupId,
        group -> {
          Map<?, ?> members = Internals.get(group, "members", Map.class);
          Internals.set(group, "members", new LinkedHashMap<>(members));
          return true;
        });
  }

  /** Runs on the coordinator's own thread. False if there is no such group. */
  private boolean test(String groupId, Predicate<ClassicGroup> test) throws Exception {
    return runtime
        .scheduleReadOperation(
            "look",
            OFFSETS,
            (shard, offset) -> {
              var all = Internals.get(shard, "groupMetadataManager", GroupMetadataManager.class);
              return all.groupIds().contains(groupId) && test.test((ClassicGroup) all.group(groupId));
            })
        .get();
  }
}
