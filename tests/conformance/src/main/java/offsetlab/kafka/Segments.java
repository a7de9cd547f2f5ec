package offsetlab.kafka;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** The segment files, which alone show markers and aborted records. */
public final class Segments {
  record Stored(long offset, String value) {}

  record Marker(long offset, String marker) {}

  private final Map<TopicPartition, Long> datedUpTo = new HashMap<>();

  public static List<Object> read(UnifiedLog log, long from) {
    List<Object> entries = new ArrayList<>();
    for (LogSegment segment : log.logSegments()) {
      for (RecordBatch batch : segment.log().batches()) {
        for (Record record : batch) {
          if (record.offset() >= from) {
            entries.add(batch.isControlBatch() ? marker(record) : stored(record));
          }
        }
      }
    }
    return entries;
  }

  private static Marker marker(Record record) {
    String type = ControlRecordType.parse(record.key()).name();
    return new Marker(record.offset(), type.toLowerCase(Locale.ROOT));
  }

  private static Stored stored(Record record) {
    return new Stored(record.offset(), record.hasValue() ? Utils.utf8(record.value()) : null);
  }

  /**
   * Gives newly written files the script's time, as the operating system would if it shared the
   * clock. Retention falls back on a file's date once compaction has emptied it.
   */
  void date(UnifiedLog log) throws IOException {
    long from = datedUpTo.getOrDefault(log.topicPartition(), 0L);
    if (from < log.logEndOffset()) {
      for (LogSegment segment : log.logSegments(from, log.logEndOffset())) {
        if (segment.readNextOffset() > from) {
          segment.setLastModified(Clock.now());
        }
      }
      datedUpTo.put(log.topicPartition(), log.logEndOffset());
    }
  }
}
