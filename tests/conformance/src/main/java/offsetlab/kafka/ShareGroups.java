package offsetlab.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import offsetlab.Answers;
import offsetlab.Await;
import offsetlab.Command;
import offsetlab.Effects;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A script's share groups: their settings, and what the admin client and the leader know of them. */
final class ShareGroups {
  private final Broker broker;
  private final Topics topics;
  private final String prefix;
  private final Map<String, Effects> groups = new LinkedHashMap<>();

  /** A group exists on the broker from its first member's first poll. */
  private final Set<String> joined = new HashSet<>();

  private final Map<List<Object>, Long> highestStarts = new HashMap<>();

  ShareGroups(Broker broker, Topics topics, String prefix) {
    this.broker = broker;
    this.topics = topics;
    this.prefix = prefix;
  }

  /** The group is observed from its first mention on. */
  String realName(String name) {
    effects(name);
    return prefix + name;
  }

  Effects effects(String name) {
    return groups.computeIfAbsent(name, key -> new Effects());
  }

  void noteJoin(String name) {
    joined.add(name);
  }

  /** What {@code kafka-configs --entity-type groups --alter} does. */
  void configure(Command command) throws Exception {
    String id = realName(command.name());
    Map<String, String> settings = command.settings();
    if (settings.isEmpty()) {
      return;
    }
    Errors.asOutcome(() -> Configs.set(broker.admin, ConfigResource.Type.GROUP, id, settings));
    var known = broker.server.groupConfigManager();
    Await.until(
        () -> known.groupConfig(id).filter(now -> now.originals().entrySet().containsAll(settings.entrySet())).isPresent());
  }

  /** The member's partitions, as {@code kafka-share-groups --describe --members} shows them. */
  List<Answers.Partition> assigned(ShareProcess process) throws Exception {
    if (!process.isMember()) {
      return List.of();
    }
    var group = broker.admin.describeShareGroups(List.of(process.group)).all().get().get(process.group);
    var member = group.members().stream().filter(each -> each.consumerId().equals(process.memberId)).findFirst();
    Set<TopicPartition> assigned = member.orElseThrow().assignment().topicPartitions();
    return topics.partitions().stream().filter(assigned::contains).map(topics::inScript).toList();
  }

  void observe(Answers answers, Function<String, String> memberNames) throws Exception {
    for (var group : groups.entrySet()) {
      String name = group.getKey();
      Map<TopicPartition, SharePartitionOffsetInfo> rows = joined.contains(name) ? offsets(prefix + name) : Map.of();
      var loaded = ShareLeader.of(broker.server).loaded(prefix + name);
      for (TopicPartition partition : topics.partitions()) {
        SharePartitionOffsetInfo row = rows.get(partition);
        answers.one(row == null ? null : row.lag().orElse(null), "lag", name, topics.inScript(partition));
        if (loaded.containsKey(partition)) {
          observe(answers, name, topics.inScript(partition), loaded.get(partition), memberNames);
        } else {
          highestStarts.remove(List.of(name, topics.inScript(partition)));
        }
      }
      group.getValue().observe(name, answers);
    }
  }

  private Map<TopicPartition, SharePartitionOffsetInfo> offsets(String id) throws Exception {
    var request = Map.of(id, new ListShareGroupOffsetsSpec());
    return broker.admin.listShareGroupOffsets(request).partitionsToOffsetInfo(id).get();
  }

  private void observe(
      Answers answers, String name, Answers.Partition at, ShareLeader.View view, Function<String, String> memberNames) {
    // When a lock below the log start ends, Kafka's start can fall back until the next fetch repairs it.
    if (highestStarts.merge(List.of(name, at), view.start(), Math::max) == view.start()) {
      answers.one(view.start(), "share-start", name, at);
    }
    List<Object> states = new ArrayList<>();
    List<Object> deliveries = new ArrayList<>();
    List<Object> holders = new ArrayList<>();
    for (var entry : view.slots().tailMap(view.start()).entrySet()) {
      ShareLeader.Slot slot = entry.getValue();
      states.add(Map.of("offset", entry.getKey(), "value", slot.state().toLowerCase(Locale.ROOT)));
      deliveries.add(Map.of("offset", entry.getKey(), "value", slot.deliveries()));
      if (slot.state().equals("ACQUIRED")) {
        holders.add(Map.of("offset", entry.getKey(), "value", memberNames.apply(slot.memberId())));
      }
    }
    answers.list(states, "share-state", name, at);
    answers.list(deliveries, "share-deliveries", name, at);
    answers.list(holders, "share-locks", name, at);
  }
}
