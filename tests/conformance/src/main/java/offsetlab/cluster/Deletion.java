package offsetlab.cluster;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import offsetlab.Command;
import offsetlab.Failure;
import offsetlab.Verbs;
import offsetlab.kafka.Errors;
import org.apache.kafka.clients.admin.DeleteRecordsOptions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Deleting records and retention by size, on partitions that have followers or no leader. */
final class Deletion {
  /** For a call that no broker can answer, however long it is given. */
  private static final int IN_VAIN_MS = 50;

  private final Cluster cluster;
  private final Topics topics;
  private final Replication replication;

  Deletion(Cluster cluster, Topics topics, Replication replication) {
    this.cluster = cluster;
    this.topics = topics;
    this.replication = replication;
  }

  void register(Verbs verbs) {
    verbs.on("delete-records", this::deleteRecords);
    verbs.on("clean", this::clean);
  }

  /** Goes straight to the leader, so that an answer that it holds back can be told from a slow one. */
  private void deleteRecords(Command command) throws Exception {
    TopicPartition at = topics.partition(command.field("at"));
    long before = command.field("before").asLong();
    Node leader = cluster.leader(at);
    if (leader == null) {
      var request = Map.of(at, RecordsToDelete.beforeOffset(before));
      var options = new DeleteRecordsOptions().timeoutMs(IN_VAIN_MS);
      Errors.asOutcome(() -> cluster.admin.deleteRecords(request, options).all().get());
      return;
    }
    var answer = new CompletableFuture<Short>();
    leader.server.replicaManager().deleteRecords(
        Cluster.NEVER,
        CollectionConverters.asScala(Map.<TopicPartition, Object>of(at, before)),
        results -> {
          answer.complete(results.apply(at).errorCode());
          return BoxedUnit.UNIT;
        },
        false);
    replication.settle();
    if (!answer.isDone()) {
      throw new Failure(TimeoutException.class.getSimpleName());
    }
    Errors.asOutcome(() -> org.apache.kafka.common.protocol.Errors.forCode(answer.join()).maybeThrow());
  }

  private void clean(Command command) throws Exception {
    for (TopicPartition at : topics.partitions(command.name())) {
      retain(at);
    }
  }

  /** The leader's retention pass. Its followers take the new log start from it. */
  void retain(TopicPartition at) throws Exception {
    UnifiedLog log = topics.log(at);
    if (log != null) {
      log.deleteOldSegments();
    }
  }
}
