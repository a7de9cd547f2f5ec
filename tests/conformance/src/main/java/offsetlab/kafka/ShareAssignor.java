package offsetlab.kafka;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.ShareGroupPartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.SimpleAssignor;
import org.apache.kafka.coordinator.group.modern.Assignment;
import org.apache.kafka.coordinator.group.modern.MemberAssignmentImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;

/**
 * Kafka's own {@link SimpleAssignor}, with chance taken out. It walks hash maps of random ids, so it
 * is shown the members in order of name, topic ids that all hash to 0, and no earlier assignment.
 */
public final class ShareAssignor implements ShareGroupPartitionAssignor {
  /** By member id: the client id, which members sort by. */
  static final Map<String, String> RANKS = new ConcurrentHashMap<>();

  /** By member id: how many partitions of its topic were ready when it was last assigned. */
  static final Map<String, Long> READY = new ConcurrentHashMap<>();

  public ShareAssignor() {}

  @Override
  public String name() {
    return "simple-in-order";
  }

  @Override
  public GroupAssignment assign(GroupSpec group, SubscribedTopicDescriber topics) {
    var view = new View(group, topics);
    Map<String, MemberAssignment> result = new HashMap<>();
    for (var member : new SimpleAssignor().assign(view, view).members().entrySet()) {
      Map<Uuid, Set<Integer>> partitions = new HashMap<>();
      member.getValue().partitions().forEach((alias, numbers) -> partitions.put(view.real(alias), numbers));
      result.put(member.getKey(), new MemberAssignmentImpl(partitions));
      Uuid topic = topicOf(group, member.getKey());
      var numbers = IntStream.range(0, topics.numPartitions(topic));
      READY.put(member.getKey(), numbers.filter(number -> group.isPartitionAssignable(topic, number)).count());
    }
    return new GroupAssignment(result);
  }

  private static Uuid topicOf(GroupSpec group, String member) {
    return group.memberSubscription(member).subscribedTopicIds().iterator().next();
  }

  private record View(GroupSpec group, SubscribedTopicDescriber topics, List<Uuid> ids)
      implements GroupSpec, SubscribedTopicDescriber {
    View(GroupSpec group, SubscribedTopicDescriber topics) {
      this(group, topics, group.memberIds().stream().map(member -> topicOf(group, member)).distinct().toList());
    }

    Uuid real(Uuid alias) {
      return ids.get((int) alias.getMostSignificantBits() - 1);
    }

    @Override
    public Collection<String> memberIds() {
      return group.memberIds().stream().sorted(Comparator.comparing(RANKS::get)).toList();
    }

    @Override
    public SubscriptionType subscriptionType() {
      return group.subscriptionType();
    }

    @Override
    public boolean isPartitionAssigned(Uuid alias, int partition) {
      return false;
    }

    @Override
    public boolean isPartitionAssignable(Uuid alias, int partition) {
      return group.isPartitionAssignable(real(alias), partition);
    }

    @Override
    public MemberSubscription memberSubscription(String member) {
      long number = ids.indexOf(topicOf(group, member)) + 1;
      Set<Uuid> alias = Set.of(new Uuid(number, number));
      return new MemberSubscriptionAndAssignmentImpl(Optional.empty(), Optional.empty(), alias, Assignment.EMPTY);
    }

    @Override
    public MemberAssignment memberAssignment(String member) {
      return new MemberAssignmentImpl(Map.of());
    }

    @Override
    public int numPartitions(Uuid alias) {
      return topics.numPartitions(real(alias));
    }

    @Override
    public Set<String> racksForPartition(Uuid alias, int partition) {
      return topics.racksForPartition(real(alias), partition);
    }
  }
}
