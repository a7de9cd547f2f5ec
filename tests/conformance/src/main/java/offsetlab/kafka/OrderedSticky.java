package offsetlab.kafka;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;

/**
 * Kafka's sticky assignor breaks ties by the hashes of random member ids. This hands it the same
 * members under ids that hash, and sort, in the order that the range assignor uses.
 */
record OrderedSticky(ConsumerPartitionAssignor real) implements ConsumerPartitionAssignor {
  static ConsumerPartitionAssignor around(ConsumerPartitionAssignor real) {
    return real instanceof CooperativeStickyAssignor ? new OrderedSticky(real) : real;
  }

  /** One character, whose code leaves the index as its remainder in any hash table that holds it. */
  static String alias(int index) {
    return Character.toString(0x4000 + index);
  }

  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, Subscription> members = group.groupSubscription();
    Comparator<String> byRank =
        Comparator.comparing(id -> new Roster.Identity(id, members.get(id).groupInstanceId().orElse(null)).rank());
    List<String> ids = members.keySet().stream().sorted(byRank).toList();
    Map<String, Subscription> renamed = new HashMap<>();
    ids.forEach(id -> renamed.put(alias(ids.indexOf(id)), members.get(id)));
    Map<String, Assignment> dealt = real.assign(cluster, new GroupSubscription(renamed)).groupAssignment();
    Map<String, Assignment> result = new HashMap<>();
    ids.forEach(id -> result.put(id, dealt.get(alias(ids.indexOf(id)))));
    return new GroupAssignment(result);
  }

  @Override
  public ByteBuffer subscriptionUserData(Set<String> topics) {
    return real.subscriptionUserData(topics);
  }

  @Override
  public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
    real.onAssignment(assignment, metadata);
  }

  @Override
  public List<RebalanceProtocol> supportedProtocols() {
    return real.supportedProtocols();
  }

  @Override
  public String name() {
    return real.name();
  }
}
