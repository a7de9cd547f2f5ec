package org.apache.kafka.tools.consumer.group;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand.ConsumerGroupService;

/**
 * {@code kafka-consumer-groups.sh --describe} as text. The tool collects and prints as it always
 * does. In between, the harness's names become the script's, since they decide the columns' widths.
 */
public final class GroupsPrinter {
  private static final int USUAL_PORT = 9092;

  /** In a script. The test kit counts from 0. */
  private static final int FIRST_BROKER_ID = 1;

  private final Admin admin;
  private final String prefix;
  private final UnaryOperator<String> topicInScript;

  public GroupsPrinter(Admin admin, String prefix, UnaryOperator<String> topicInScript) {
    this.admin = admin;
    this.prefix = prefix;
    this.topicInScript = topicInScript;
  }

  /** The arguments name the group as the script does. */
  public void print(List<String> arguments) throws Exception {
    try {
      new Service(arguments).describeGroups();
    } catch (ExecutionException failure) {
      if (!(failure.getCause() instanceof GroupIdNotFoundException)) {
        throw failure;
      }
      // As ConsumerGroupCommand.run reports it, less the stack trace.
      String cause = failure.getMessage().replace(prefix, "");
      ConsumerGroupCommand.printError("Executing consumer group command failed due to " + cause, Optional.empty());
    }
  }

  private final class Service extends ConsumerGroupService {
    Service(List<String> arguments) {
      super(GroupsTool.options(arguments), Map.of());
    }

    @Override
    protected Admin createAdminClient(Map<String, String> overrides) {
      return admin;
    }

    @Override
    Map<String, ConsumerGroupDescription> describeConsumerGroups(Collection<String> ids) throws Exception {
      var groups = super.describeConsumerGroups(ids);
      groups.replaceAll((id, group) -> inScript(group));
      return groups;
    }

    @Override
    TreeMap<String, Entry<Optional<GroupState>, Optional<Collection<PartitionAssignmentState>>>>
        collectGroupsOffsets(Collection<String> names) throws Exception {
      return rename(super.collectGroupsOffsets(real(names)), found -> rows(found, GroupsPrinter.this::inScript));
    }

    @Override
    TreeMap<String, Entry<Optional<GroupState>, Optional<Collection<MemberAssignmentState>>>>
        collectGroupsMembers(Collection<String> names) throws Exception {
      return rename(super.collectGroupsMembers(real(names)), found -> rows(found, GroupsPrinter.this::inScript));
    }

    @Override
    TreeMap<String, GroupInformation> collectGroupsState(Collection<String> names) throws Exception {
      return rename(super.collectGroupsState(real(names)), GroupsPrinter.this::inScript);
    }
  }

  private List<String> real(Collection<String> names) {
    return names.stream().map(name -> prefix + name).toList();
  }

  private String groupInScript(String id) {
    return id.substring(prefix.length());
  }

  private <T> TreeMap<String, T> rename(Map<String, T> byGroup, UnaryOperator<T> inScript) {
    TreeMap<String, T> renamed = new TreeMap<>();
    byGroup.forEach((id, found) -> renamed.put(groupInScript(id), inScript.apply(found)));
    return renamed;
  }

  private static <T> Entry<Optional<GroupState>, Optional<Collection<T>>> rows(
      Entry<Optional<GroupState>, Optional<Collection<T>>> found, UnaryOperator<T> inScript) {
    return Map.entry(found.getKey(), found.getValue().map(rows -> rows.stream().map(inScript).toList()));
  }

  /** The broker lists members in the order of a hash map of random ids. Here they go by name. */
  private static ConsumerGroupDescription inScript(ConsumerGroupDescription group) {
    var members = group.members().stream().sorted(Comparator.comparing(MemberDescription::clientId));
    return new ConsumerGroupDescription(
        group.groupId(), group.isSimpleConsumerGroup(), members.map(GroupsPrinter::inScript).toList(),
        group.partitionAssignor(), group.type(), group.groupState(),
        new Node(group.coordinator().id() + FIRST_BROKER_ID, group.coordinator().host(), USUAL_PORT),
        group.authorizedOperations(), group.groupEpoch(), group.targetAssignmentEpoch());
  }

  /** The harness numbers its client ids, and a classic member's id begins with one. */
  private static MemberDescription inScript(MemberDescription member) {
    String name = member.clientId().replaceFirst(" \\d{6}$", "");
    return new MemberDescription(
        member.consumerId().replace(member.clientId(), name), member.groupInstanceId(), member.rackId(), name,
        member.host(), member.assignment(), member.targetAssignment(), member.memberEpoch(), member.upgraded());
  }

  private PartitionAssignmentState inScript(PartitionAssignmentState row) {
    return new PartitionAssignmentState(
        groupInScript(row.group()), row.coordinator(), row.topic().map(topicInScript), row.partition(), row.offset(),
        row.lag(), row.consumerId(), row.host(), row.clientId(), row.logEndOffset(), row.leaderEpoch());
  }

  private MemberAssignmentState inScript(MemberAssignmentState row) {
    return new MemberAssignmentState(
        groupInScript(row.group()), row.consumerId(), row.host(), row.clientId(), row.groupInstanceId(),
        row.numPartitions(), inScript(row.assignment()), inScript(row.targetAssignment()),
        row.currentEpoch(), row.targetEpoch(), row.upgraded());
  }

  private GroupInformation inScript(GroupInformation row) {
    return new GroupInformation(
        groupInScript(row.group()), row.coordinator(), row.assignmentStrategy(), row.groupState(),
        row.numMembers(), row.groupEpoch(), row.targetAssignmentEpoch());
  }

  private List<TopicPartition> inScript(List<TopicPartition> partitions) {
    return partitions.stream().map(at -> new TopicPartition(topicInScript.apply(at.topic()), at.partition())).toList();
  }
}
