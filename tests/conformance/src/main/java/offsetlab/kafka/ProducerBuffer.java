package offsetlab.kafka;

import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.clients.producer.internals.SeededPartitioner;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.ExponentialBackoff;

/** A producer's {@link RecordAccumulator}: what it holds, and when it next has work. */
final class ProducerBuffer {
  /** The client's default back-off without its random part. */
  private static final ExponentialBackoff BACKOFF = new ExponentialBackoff(100, 2, 1000, 0);

  private record Head(List<Sends.Attempt> attempts, long logEnd) {}

  final RecordAccumulator accumulator;
  private final Sender sender;
  private final ToLongFunction<TopicPartition> logEnd;
  private final Set<TopicPartition> partitions = new LinkedHashSet<>();
  private final Map<TopicPartition, Head> heads = new HashMap<>();
  private final List<TopicPartition> skipped = new ArrayList<>();

  ProducerBuffer(Sender sender, ToLongFunction<TopicPartition> logEnd) {
    this.sender = sender;
    this.logEnd = logEnd;
    accumulator = Internals.get(sender, "accumulator", RecordAccumulator.class);
    Internals.set(accumulator, "retryBackoff", BACKOFF);
  }

  /** Must come before a send to a topic. It keeps the seed that the topic already has. */
  void prepare(List<TopicPartition> topic, String seed) {
    partitions.addAll(topic);
    // Asking for a partition's queue makes the accumulator set up the topic's partitioner.
    topic.forEach(partition -> Internals.call(accumulator, "getOrCreateDeque", partition));
    String name = topic.get(0).topic();
    if (!(accumulator.getBuiltInPartitioner(name) instanceof SeededPartitioner)) {
      Object topicInfo = Internals.get(accumulator, "topicInfoMap", Map.class).get(name);
      int batchSize = Internals.get(accumulator, "batchSize", Integer.class);
      Internals.set(topicInfo, "builtInPartitioner", new SeededPartitioner(name, batchSize, seed));
    }
  }

  /** Makes every batch count as full, which is how {@code produce} gets one to itself. */
  void seal() {
    queued().forEach(ProducerBatch::closeForRecordAppends);
  }

  /** Takes back the batch of a {@code produce} that threw after the client had buffered it. */
  void withdraw(Sends.Attempt attempt, RuntimeException reason) {
    for (ProducerBatch batch : queued()) {
      if (attempts(batch).contains(attempt)) {
        partitions.forEach(partition -> accumulator.getDeque(partition).remove(batch));
        batch.abortRecordAppends();
        batch.abort(reason);
        accumulator.completeAndDeallocateBatch(batch);
      }
    }
  }

  /**
   * The client stops collecting a request at the first partition that has to wait, and the order of
   * partitions is arbitrary. Muting those has it pass over them instead.
   */
  void beforeDrain() {
    for (TopicPartition partition : partitions) {
      ProducerBatch head = accumulator.getDeque(partition).peekFirst();
      if (head == null) {
        continue;
      }
      heads.put(partition, new Head(attempts(head), logEnd.applyAsLong(partition)));
      if ((Boolean) Internals.call(accumulator, "shouldStopDrainBatchesForPartition", head, partition)
          && !(Boolean) Internals.call(accumulator, "isMuted", partition)) {
        accumulator.mutePartition(partition);
        skipped.add(partition);
      }
    }
  }

  /** A request has at most the first batch of each partition, so a log that grew has taken that one. */
  void afterRequests() {
    heads.forEach(
        (partition, head) -> {
          if (logEnd.applyAsLong(partition) > head.logEnd()) {
            head.attempts().forEach(Sends.Attempt::stored);
          }
        });
    heads.clear();
    skipped.forEach(accumulator::unmutePartition);
    skipped.clear();
  }

  List<ProducerBatch> queued() {
    List<ProducerBatch> batches = new ArrayList<>();
    for (TopicPartition partition : partitions) {
      Deque<ProducerBatch> queue = accumulator.getDeque(partition);
      batches.addAll(queue);
    }
    return batches;
  }

  List<ProducerBatch> inFlight() {
    return partitions.stream().flatMap(partition -> sender.inFlightBatches(partition).stream()).toList();
  }

  static List<Sends.Attempt> attempts(ProducerBatch batch) {
    List<?> thunks = Internals.get(batch, "thunks", List.class);
    return thunks.stream()
        .map(thunk -> Internals.get(Internals.get(thunk, "callback"), "userCallback", Sends.Attempt.class))
        .toList();
  }

  /** The next moment at which a batch ends its linger or its back-off, or expires. */
  long deadline() {
    long linger = Internals.get(accumulator, "lingerMs", Integer.class);
    LongStream.Builder moments = LongStream.builder();
    for (ProducerBatch batch : queued()) {
      long last = Internals.get(batch, "lastAttemptMs", Long.class);
      int attempts = (Integer) Internals.call(batch, "attempts");
      moments.add(last + linger).add(last + BACKOFF.backoff(Math.max(0, attempts - 1))).add(expiry(batch));
    }
    inFlight().forEach(batch -> moments.add(expiry(batch)));
    return moments.build().filter(moment -> moment > Clock.now()).min().orElse(Long.MAX_VALUE);
  }

  private long expiry(ProducerBatch batch) {
    return Internals.get(batch, "createdMs", Long.class) + accumulator.getDeliveryTimeoutMs();
  }
}
