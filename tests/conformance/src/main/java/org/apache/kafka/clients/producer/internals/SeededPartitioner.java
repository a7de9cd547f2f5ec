package org.apache.kafka.clients.producer.internals;

import java.util.function.IntSupplier;
import org.apache.kafka.common.utils.LogContext;

/** Kafka's partitioner with another source of random numbers. When to draw is still its decision. */
public final class SeededPartitioner extends BuiltInPartitioner {
  private final IntSupplier draws;

  public SeededPartitioner(String topic, int batchSize, IntSupplier draws) {
    super(new LogContext(), topic, batchSize);
    this.draws = draws;
  }

  @Override
  int randomPartition() {
    return draws.getAsInt();
  }
}
