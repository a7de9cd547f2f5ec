package offsetlab.kafka;

import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.clients.producer.internals.SeededPartitioner;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Records without a key go to a random partition. The real producer is given the same seeded draws
 * as the model, so what is compared is when it draws again, not what it draws.
 */
final class Draws implements IntSupplier {
  private final String seed;
  private final List<Integer> partitions;
  private int count;

  private Draws(String seed, List<Integer> partitions) {
    this.seed = seed;
    this.partitions = partitions;
  }

  /** Does nothing if the producer already has its draws for this topic. */
  static void seed(KafkaProducer<?, ?> producer, String topic, String seed) {
    var accumulator = Internals.get(producer, "accumulator", RecordAccumulator.class);
    // Asking for a partition's queue makes the accumulator set up the topic's partitioner.
    Internals.call(accumulator, "getOrCreateDeque", new TopicPartition(topic, 0));
    Object topicInfo = Internals.get(accumulator, "topicInfoMap", Map.class).get(topic);
    if (!(Internals.get(topicInfo, "builtInPartitioner") instanceof SeededPartitioner)) {
      var draws = new Draws(seed, producer.partitionsFor(topic).stream().map(PartitionInfo::partition).toList());
      int batchSize = Internals.get(accumulator, "batchSize", Integer.class);
      Internals.set(topicInfo, "builtInPartitioner", new SeededPartitioner(topic, batchSize, draws));
    }
  }

  /** An index into the partitions as the broker lists them. */
  @Override
  public int getAsInt() {
    int hash = Utils.toPositive(Utils.murmur2(Utils.utf8(seed + " " + ++count)));
    return partitions.indexOf(hash % partitions.size());
  }
}
