package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Command;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A script's {@code commit} and {@code seek} as calls of the Java consumer. */
public final class ConsumerCalls {
  private ConsumerCalls() {}

  public static void commitSync(
      Command command, AbstractTopics topics, Consumer<?, ?> consumer, Map<TopicPartition, OffsetAndMetadata> processed)
      throws Exception {
    var given = givenOffsets(command, topics);
    Errors.asOutcome(
        () -> {
          switch (command.field("what").asText()) {
            case "all" -> consumer.commitSync();
            case "processed" -> consumer.commitSync(processed);
            default -> consumer.commitSync(given);
          }
        });
  }

  /** Empty unless the commit lists its offsets. */
  static Map<TopicPartition, OffsetAndMetadata> givenOffsets(Command command, AbstractTopics topics) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (JsonNode pair : command.field("what").path("offsets")) {
      offsets.put(topics.partition(pair.get(0)), new OffsetAndMetadata(pair.get(1).asLong()));
    }
    return offsets;
  }

  public static void seek(Command command, AbstractTopics topics, Consumer<?, ?> consumer) throws Exception {
    TopicPartition partition = topics.partition(command.field("at"));
    JsonNode to = command.field("to");
    Errors.asOutcome(
        () -> {
          switch (to.path("edge").asText()) {
            case "earliest" -> consumer.seekToBeginning(List.of(partition));
            case "latest" -> consumer.seekToEnd(List.of(partition));
            default -> consumer.seek(partition, to.required("offset").asLong());
          }
        });
  }
}
