package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Effects;
import offsetlab.Failure;
import offsetlab.Verbs;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.tools.consumer.group.GroupsTool.Row;

/** A script's consumer groups, as {@code kafka-consumer-groups.sh} shows and resets them. */
final class Groups {
  private static final Row NO_ROW = new Row(Optional.empty(), Optional.empty());

  private final Broker broker;
  private final Topics topics;
  private final String prefix;
  private final Map<String, Effects> groups = new LinkedHashMap<>();

  Groups(Broker broker, Topics topics, String prefix) {
    this.broker = broker;
    this.topics = topics;
    this.prefix = prefix;
  }

  void register(Verbs verbs) {
    verbs.on("reset", this::reset);
  }

  /** The group is observed from its first mention on. */
  String realName(String name) {
    effects(name);
    return prefix + name;
  }

  Effects effects(String name) {
    return groups.computeIfAbsent(name, key -> new Effects());
  }

  private void reset(Command command) {
    JsonNode to = command.field("to");
    String target = to.has("edge") ? "--to-" + to.get("edge").asText() : "--to-offset=" + to.get("offset");
    String topic = topics.realName(command.text("topic"));
    if (!broker.groupsTool.reset(realName(command.name()), topic, target)) {
      throw new Failure("GroupNotEmpty");
    }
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
  }
}
