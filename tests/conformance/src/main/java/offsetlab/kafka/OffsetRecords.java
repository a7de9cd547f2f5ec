package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import org.apache.kafka.tools.consumer.OffsetsMessageFormatter;

/** One script's commits, tombstones and markers in the segment files of {@code __consumer_offsets}. */
final class OffsetRecords {
  /** Either a marker's verdict, or what Kafka's formatter prints, with the script's names and dates. */
  record Entry(String marker, JsonNode json) {
    String group() {
      return json.at("/key/data/group").asText();
    }

    String topic() {
      return json.at("/key/data/topic").asText();
    }

    int partition() {
      return json.at("/key/data/partition").asInt();
    }
  }

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final OffsetsMessageFormatter FORMATTER = new OffsetsMessageFormatter();

  /** Within one batch Kafka goes by the order of hash maps. */
  private static final Comparator<Entry> BY_KEY =
      Comparator.comparing(Entry::group).thenComparing(Entry::topic).thenComparing(Entry::partition);

  private final UnifiedLog log;
  private final Topics topics;
  private final Groups groups;
  private final ScriptDates dates = new ScriptDates(Clock.now());
  private final long scriptStart;
  private final List<Entry> entries = new ArrayList<>();
  private long readTo;

  OffsetRecords(UnifiedLog log, Topics topics, Groups groups) {
    this.log = log;
    this.topics = topics;
    this.groups = groups;
    scriptStart = log.logEndOffset();
    readTo = scriptStart;
  }

  /** Must follow a cleaning, which changes what has been read. */
  void forget() {
    entries.clear();
    readTo = scriptStart;
  }

  List<Entry> all() throws IOException {
    for (LogSegment segment : log.logSegments(readTo, Long.MAX_VALUE)) {
      var first = segment.translateOffset(readTo);
      if (first != null) {
        for (RecordBatch batch : segment.log().batchesFrom(first.position)) {
          entries.addAll(batch.isControlBatch() ? markers(batch) : commits(batch));
          readTo = batch.nextOffset();
        }
      }
    }
    return entries;
  }

  private static List<Entry> markers(RecordBatch batch) {
    List<Entry> markers = new ArrayList<>();
    for (Record record : batch) {
      markers.add(new Entry(ControlRecordType.parse(record.key()).name().toLowerCase(Locale.ROOT), null));
    }
    return markers;
  }

  private List<Entry> commits(RecordBatch batch) throws IOException {
    List<Entry> commits = new ArrayList<>();
    for (Record record : batch) {
      JsonNode json = format(record);
      // The formatter prints nothing for the records that hold a group's members.
      String group = json.isMissingNode() ? null : groups.scriptName(json.at("/key/data/group").asText());
      if (group != null) {
        var key = (ObjectNode) json.at("/key/data");
        key.put("group", group).put("topic", topics.scriptName(key.get("topic").asText()));
        if (json.at("/value/data") instanceof ObjectNode value) {
          value.put("commitTimestamp", dates.inScript(value.get("commitTimestamp").asLong()));
        }
        commits.add(new Entry(null, json));
      }
    }
    commits.sort(BY_KEY);
    return commits;
  }

  private static JsonNode format(Record record) throws IOException {
    var printed = new ByteArrayOutputStream();
    byte[] value = Utils.toNullableArray(record.value());
    FORMATTER.writeTo(
        new ConsumerRecord<>("", 0, record.offset(), Utils.toArray(record.key()), value), new PrintStream(printed));
    return JSON.readTree(printed.toByteArray());
  }
}
