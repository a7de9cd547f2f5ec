package offsetlab.kafka;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a consumer's last poll returned, and how far the application has got with it. */
public final class PolledRecords {
  private final List<ConsumerRecord<String, String>> records = new ArrayList<>();
  private int taken;

  public void clear() {
    records.clear();
    taken = 0;
  }

  public void add(ConsumerRecord<String, String> record) {
    records.add(record);
  }

  /** The next records to process. Each is given out once. */
  public List<ConsumerRecord<String, String>> take(long limit) {
    var next = records.stream().skip(taken).limit(limit).toList();
    taken += next.size();
    return next;
  }

  /** Processed or not. A tombstone's is null. */
  public List<String> values() {
    return records.stream().map(ConsumerRecord::value).toList();
  }

  int size() {
    return records.size();
  }
}
