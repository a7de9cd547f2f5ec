package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Failure;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** {@code reset}, as a command line of {@code kafka-consumer-groups.sh --reset-offsets}. */
final class Resets {
  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

  private final Broker broker;
  private final Topics topics;
  private final ScriptDates dates = new ScriptDates(Clock.now());

  /** What the last reset of each group printed, by the group's name in the script. */
  private final Map<String, Map<TopicPartition, OffsetAndMetadata>> plans = new LinkedHashMap<>();

  Resets(Broker broker, Topics topics) {
    this.broker = broker;
    this.topics = topics;
  }

  void play(Command command, String groupId) throws Exception {
    JsonNode to = command.field("to");
    List<String> options = new ArrayList<>();
    options.add(command.field("dry-run").asBoolean() ? "--dry-run" : "--execute");
    options.addAll(to.has("from-file") ? List.of(file(to.get("from-file"))) : List.of(scope(command), target(to)));
    Map<TopicPartition, OffsetAndMetadata> plan = new HashMap<>();
    plans.put(command.name(), plan);
    try {
      String said = Terminal.capture(() -> plan.putAll(broker.groupsTool.reset(groupId, options)));
      if (said.contains("Assignments can only be reset")) {
        throw new Failure("GroupNotEmpty");
      }
    } catch (KafkaException | IllegalArgumentException refused) {
      throw new Failure(refused.getClass().getSimpleName());
    }
  }

  private String scope(Command command) {
    if (!command.has("topic")) {
      return "--all-topics";
    }
    String partition = command.has("partition") ? ":" + command.field("partition") : "";
    return "--topic=" + topics.realName(command.text("topic")) + partition;
  }

  private String target(JsonNode to) {
    if (to.isTextual()) {
      return "--to-" + to.asText();
    }
    var form = to.properties().iterator().next();
    JsonNode value = form.getValue();
    return switch (form.getKey()) {
      case "edge" -> "--to-" + value.asText();
      case "offset" -> "--to-offset=" + value;
      case "shift-by" -> "--shift-by=" + value;
      case "datetime" -> datetime(dates.onBroker(value.asLong()));
      // The tool would count back from the wall clock, which is not the broker's here.
      case "by-duration" -> datetime(Clock.now() - value.asLong());
      default -> throw new IllegalStateException("unknown target " + to);
    };
  }

  private static String datetime(long time) {
    return "--to-datetime=" + DATETIME.format(Instant.ofEpochMilli(time));
  }

  private String file(JsonNode pairs) throws Exception {
    List<String> lines = new ArrayList<>();
    for (JsonNode pair : pairs) {
      TopicPartition at = topics.partition(pair.get(0));
      lines.add(at.topic() + "," + at.partition() + "," + pair.get(1));
    }
    Path file = Path.of(System.getProperty("java.io.tmpdir"), "reset.csv");
    return "--from-file=" + Files.write(file, lines);
  }

  void observe(Answers answers) {
    plans.forEach(
        (group, plan) -> {
          for (TopicPartition partition : topics.partitions()) {
            OffsetAndMetadata planned = plan.get(partition);
            answers.one(planned == null ? null : planned.offset(), "new-offset", group, topics.inScript(partition));
          }
        });
  }
}
