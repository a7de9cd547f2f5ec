package offsetlab.kafka;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offsetlab.Answers;
import offsetlab.Effects;
import offsetlab.Verbs;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.tools.consumer.group.GroupsPrinter;
import org.apache.kafka.tools.consumer.group.GroupsTool.Row;

/** A script's consumer groups, as {@code kafka-consumer-groups.sh} shows and resets them. */
final class Groups {
  private static final Row NO_ROW = new Row(Optional.empty(), Optional.empty());

  private final Broker broker;
  private final Topics topics;
  private final String prefix;
  private final Resets resets;
  private final Map<String, Effects> groups = new LinkedHashMap<>();

  Groups(Broker broker, Topics topics, String prefix) {
    this.broker = broker;
    this.topics = topics;
    this.prefix = prefix;
    this.resets = new Resets(broker, topics);
  }

  void register(Verbs verbs) {
    verbs.on("reset", command -> resets.play(command, realName(command.name())));
  }

  /** The group is observed from its first mention on. */
  String realName(String name) {
    effects(name);
    return prefix + name;
  }

  Effects effects(String name) {
    return groups.computeIfAbsent(name, key -> new Effects());
  }

  /** In order of first mention. */
  Set<String> names() {
    return groups.keySet();
  }

  /** Null for a group of an earlier script. */
  String scriptName(String realName) {
    return realName.startsWith(prefix) ? realName.substring(prefix.length()) : null;
  }

  GroupsPrinter printer() {
    return new GroupsPrinter(broker.admin, prefix, topics::scriptName);
  }

  void observe(Answers answers) throws Exception {
    for (var group : groups.entrySet()) {
      String name = group.getKey();
      Map<TopicPartition, Row> rows =
          broker.groups.exists(prefix + name) ? broker.groupsTool.describe(prefix + name) : Map.of();
      for (TopicPartition partition : topics.partitions()) {
        Row row = rows.getOrDefault(partition, NO_ROW);
        answers.one(row.committed().orElse(null), "committed", name, topics.inScript(partition));
        answers.one(row.lag().orElse(null), "lag", name, topics.inScript(partition));
      }
      group.getValue().observe(name, answers);
    }
    resets.observe(answers);
  }
}
