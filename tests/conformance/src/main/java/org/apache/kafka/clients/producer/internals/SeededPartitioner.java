package org.apache.kafka.clients.producer.internals;

import java.util.List;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Utils;

/**
 * Kafka's partitioner with the model's seeded draws in place of random ones. What is compared is
 * when it draws again, which is still its own decision, not what it draws.
 */
public final class SeededPartitioner extends BuiltInPartitioner {
  private final String topic;
  private final String seed;
  private int draws;

  /** A draw is an index into this cluster's list of partitions, whose order is arbitrary. */
  private Cluster cluster;

  public SeededPartitioner(String topic, int batchSize, String seed) {
    super(new LogContext(), topic, batchSize);
    this.topic = topic;
    this.seed = seed;
  }

  /** Every send without a key or a partition starts here. */
  @Override
  StickyPartitionInfo peekCurrentPartitionInfo(Cluster current) {
    cluster = current;
    return super.peekCurrentPartitionInfo(current);
  }

  @Override
  int randomPartition() {
    List<Integer> partitions =
        cluster.availablePartitionsForTopic(topic).stream().map(PartitionInfo::partition).toList();
    int hash = Utils.toPositive(Utils.murmur2(Utils.utf8(seed + " " + ++draws)));
    return partitions.indexOf(partitions.stream().sorted().toList().get(hash % partitions.size()));
  }
}
