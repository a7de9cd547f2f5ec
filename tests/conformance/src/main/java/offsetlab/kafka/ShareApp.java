package offsetlab.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import offsetlab.Command;
import offsetlab.Effects;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The application around one share consumer: what a crash wipes out. */
final class ShareApp {
  /** Stands for a value that the last poll did not return. */
  private static final ConsumerRecord<String, String> STRANGER = new ConsumerRecord<>("-", 0, 0, null, null);

  final ShareProcess process;
  final List<ConsumerRecord<String, String>> polled = new ArrayList<>();
  private final List<ConsumerRecord<String, String>> undecided = new ArrayList<>();
  private final Deque<ConsumerRecord<String, String>> unprocessed = new ArrayDeque<>();

  ShareApp(ShareProcess process) {
    this.process = process;
  }

  void take(List<ConsumerRecord<String, String>> records) {
    for (var list : List.of(polled, undecided, unprocessed)) {
      list.clear();
      list.addAll(records);
    }
  }

  void process(Command command, Effects effects) {
    for (long left = command.limit("count"); left > 0 && !unprocessed.isEmpty(); left--) {
      ConsumerRecord<String, String> record = unprocessed.remove();
      effects.add(record.topic() + "/" + record.partition() + "@" + record.offset(), record.value());
    }
  }

  /** Stops at the first call that throws. */
  void acknowledge(Command command) {
    var type = AcknowledgeType.valueOf(command.text("how").toUpperCase(Locale.ROOT));
    List<String> values = command.texts("values");
    if (values.isEmpty()) {
      undecided.stream().limit(command.limit("next")).toList().forEach(record -> acknowledge(record, type));
    }
    for (String value : values) {
      var candidates = List.of(undecided, polled).stream().flatMap(List::stream);
      acknowledge(candidates.filter(record -> Objects.equals(record.value(), value)).findFirst().orElse(STRANGER), type);
    }
  }

  private void acknowledge(ConsumerRecord<String, String> record, AcknowledgeType type) {
    process.consumer.acknowledge(record, type);
    undecided.remove(record);
    if (type == AcknowledgeType.RELEASE || type == AcknowledgeType.REJECT) {
      unprocessed.remove(record);
    }
  }
}
