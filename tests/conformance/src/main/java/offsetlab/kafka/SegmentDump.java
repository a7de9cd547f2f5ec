package offsetlab.kafka;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.tools.DumpLogSegments;

/**
 * {@code kafka-dump-log.sh} on a copy of a segment file. The checksum covers the dates and the
 * producer id, which depend on the scripts played before, so the copy's headers get the script's
 * own and Kafka computes the checksum anew. Every other byte is the broker's.
 */
final class SegmentDump {
  /** Where {@code DefaultRecordBatch} has the two fields that it offers no way to set. */
  private static final int BASE_TIMESTAMP_AT = 27;

  private static final int PRODUCER_ID_AT = 43;

  private final ScriptDates dates;
  private final Iterator<Long> unusedIds;
  private final Map<Long, Long> idsInScript = new HashMap<>();

  /** Producers get the given ids in the order in which they are first met. */
  SegmentDump(ScriptDates dates, Iterator<Long> ids) {
    this.dates = dates;
    this.unusedIds = ids;
  }

  String print(LogSegment segment, String shownPath) throws Exception {
    Path original = segment.log().file().toPath();
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(original));
    int position = 0;
    for (MutableRecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
      restamp(batch, bytes.slice(position, batch.sizeInBytes()));
      position += batch.sizeInBytes();
    }
    Path copy = Path.of(System.getProperty("java.io.tmpdir")).resolve(original.getFileName());
    String[] arguments = {"--print-data-log", "--files", Files.write(copy, bytes.array()).toString()};
    String text = Terminal.capture(() -> DumpLogSegments.main(arguments));
    Files.delete(copy);
    return text.replace(copy.toString(), shownPath);
  }

  /**
   * The harness's broker uses LogAppendTime, as a marker otherwise takes its time from the wall
   * clock. The copy has the default, CreateTime, with the batch's last record dated by the append.
   */
  private void restamp(MutableRecordBatch batch, ByteBuffer header) {
    batch.ensureValid();
    long time = dates.inScript(batch.maxTimestamp());
    batch.setMaxTimestamp(TimestampType.CREATE_TIME, RecordBatch.NO_TIMESTAMP);
    long lead = 0;
    for (Record record : batch) {
      lead = time - record.timestamp();
    }
    header.putLong(BASE_TIMESTAMP_AT, header.getLong(BASE_TIMESTAMP_AT) + lead);
    if (batch.hasProducerId()) {
      long id = idsInScript.computeIfAbsent(batch.producerId(), real -> unusedIds.hasNext() ? unusedIds.next() : real);
      header.putLong(PRODUCER_ID_AT, id);
    }
    // This also computes the checksum.
    batch.setMaxTimestamp(TimestampType.CREATE_TIME, time);
  }
}
