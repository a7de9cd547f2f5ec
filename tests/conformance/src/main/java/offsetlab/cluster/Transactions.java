package offsetlab.cluster;

import java.util.concurrent.Executors;
import offsetlab.Await;
import offsetlab.Command;
import offsetlab.Unplayable;
import offsetlab.Verbs;
import offsetlab.kafka.Errors;
import org.apache.kafka.common.TopicPartition;

/** Transactions on the cluster, as far as the coordinator need not retry: it does that by the wall clock. */
final class Transactions {
  private final Cluster cluster;
  private final Topics topics;
  private final Producers producers;

  Transactions(Cluster cluster, Topics topics, Producers producers) {
    this.cluster = cluster;
    this.topics = topics;
    this.producers = producers;
  }

  void register(Verbs verbs) {
    verbs.on("begin", producers::isRunning, this::begin);
    verbs.on("commit", producers::isRunning, command -> end(command.name(), true));
    verbs.on("abort", producers::isRunning, command -> end(command.name(), false));
  }

  private void begin(Command command) throws Exception {
    var logs = topics.partitions().stream().map(topics::log);
    if (logs.anyMatch(log -> log == null || log.lastStableOffset() < log.logEndOffset())) {
      throw new Unplayable("on the cluster, a transaction begins only when all that was written is stable");
    }
    Errors.asOutcome(producers.running(command.name()).producer::beginTransaction);
  }

  private void end(String name, boolean commit) throws Exception {
    if (producers.awaitAnswers() || !topics.partitions().stream().allMatch(this::takesMarkers)) {
      throw new Unplayable("on the cluster, a transaction ends only when its markers can be written at once");
    }
    ProducerProcess process = producers.running(name);
    Runnable call = commit ? process.producer::commitTransaction : process.producer::abortTransaction;
    Errors.asOutcome(() -> process.call(Executors.callable(call)));
    // The call returns before its markers are written.
    var coordinator = cluster.nodes.get(Cluster.COORDINATOR).server.transactionCoordinator();
    long id = coordinator.handleDescribeTransactions(producers.transactionalId(name)).producerId();
    Await.until(() -> topics.partitions().stream().noneMatch(at -> isOpenIn(at, id)));
  }

  private boolean takesMarkers(TopicPartition at) {
    return cluster.leader(at) != null && !cluster.leader(at).partition(at).isUnderMinIsr();
  }

  private boolean isOpenIn(TopicPartition at, long producerId) {
    var known = topics.log(at).activeProducers().stream();
    return known.anyMatch(each -> each.producerId() == producerId && each.currentTxnStartOffset() >= 0);
  }
}
