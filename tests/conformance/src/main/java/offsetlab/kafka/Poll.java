package offsetlab.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * A script's {@code poll}: real polls that do not block, repeated until nothing more happens. They
 * share one allowance of {@code max.poll.records} and take the partitions in order.
 */
final class Poll {
  /** A request goes out in one poll and its answer is used in the next. */
  private static final int QUIET_POLLS_TO_FETCH = 2;

  /** An answer left over from an earlier poll can cost two more. */
  private static final int QUIET_POLLS_TO_JOIN = 4;

  final List<ConsumerRecord<String, String>> records = new ArrayList<>();
  private final ConsumerProcess process;
  private final Members members;
  private final int limit;
  private boolean advanced;

  Poll(ConsumerProcess process, Members members) {
    this.process = process;
    this.members = members;
    this.limit = process.maxPollRecords;
  }

  void run(List<TopicPartition> order) throws Exception {
    process.holdAutoCommit(false);
    try {
      repeat(QUIET_POLLS_TO_JOIN);
      for (TopicPartition partition : order) {
        if (process.consumer.assignment().contains(partition)) {
          fetch(partition);
        }
      }
    } catch (NoOffsetForPartitionException error) {
      // The client leaves this to its next poll, but the model has no leader epochs.
      members.settle();
      process.validatePositions();
      throw error;
    } catch (OffsetOutOfRangeException error) {
      // One poll() that has something to return keeps an error for the next (FetchCollector).
      if (!advanced) {
        throw error;
      }
    }
  }

  private void fetch(TopicPartition partition) throws Exception {
    process.consumer.resume(List.of(partition));
    try {
      repeat(QUIET_POLLS_TO_FETCH);
    } finally {
      process.consumer.pause(List.of(partition));
      members.settle();
      process.dropPrefetched();
    }
  }

  private void repeat(int quietPolls) throws Exception {
    int quiet = 0;
    while (quiet < quietPolls && records.size() < limit) {
      Object before = progress();
      var batch = process.pollOnce(limit - records.size());
      process.holdAutoCommit(true);
      batch.forEach(records::add);
      advanced |= !batch.nextOffsets().isEmpty();
      members.settle();
      quiet = Objects.equals(before, progress()) ? quiet + 1 : 0;
    }
  }

  /** Fetches, and requests for offsets that a transaction holds, repeat without getting anywhere. */
  private Object progress() {
    long traffic = process.wire.trafficExcept(ApiKeys.FETCH, ApiKeys.OFFSET_FETCH);
    return List.of(traffic, process.positions());
  }
}
