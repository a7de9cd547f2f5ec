package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import offsetlab.Command;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** The records that a {@code produce} or a {@code send} describes. */
public final class ProducerRecords {
  private ProducerRecords() {}

  public static List<ProducerRecord<String, String>> of(Command command, AbstractTopics topics) {
    String topic = topics.realName(command.name());
    Integer partition = command.has("partition") ? command.field("partition").asInt() : null;
    List<ProducerRecord<String, String>> records = new ArrayList<>();
    for (String value : command.texts("values")) {
      var record = new ProducerRecord<>(topic, partition, command.text("key"), value);
      for (JsonNode header : command.field("headers")) {
        record.headers().add(header.get(0).asText(), Utils.utf8(header.get(1).asText()));
      }
      records.add(record);
    }
    return records;
  }
}
