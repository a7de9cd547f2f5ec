package offsetlab.kafka;

import java.util.Set;
import kafka.server.BrokerServer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.storage.internals.log.LogCleaner;

/**
 * The broker's own retention pass and cleaner, run on one partition at a chosen moment. All
 * partitions are otherwise paused, by the means that the broker uses while it truncates one.
 */
final class LogTasks {
  private LogTasks() {}

  static void pauseAll(BrokerServer server) {
    server.logManager().allLogs().foreach(log -> pause(server, log.topicPartition()));
  }

  static TopicPartition pause(BrokerServer server, TopicPartition partition) {
    server.logManager().cleaner().abortAndPauseCleaning(partition);
    return partition;
  }

  static void resume(BrokerServer server, TopicPartition partition) {
    server.logManager().cleaner().resumeCleaning(Set.of(partition));
  }

  /** The periodic retention check. It passes over compacted topics. */
  static void retain(BrokerServer server, TopicPartition partition) {
    resume(server, partition);
    Internals.call(server.logManager(), "cleanupLogs");
    pause(server, partition);
  }

  /** Forgets the producers that have been silent for {@code producer.id.expiration.ms}. */
  static void expireProducers(BrokerServer server, TopicPartition partition) {
    server.logManager().getLog(partition, false).get().removeExpiredProducers(Clock.now());
  }

  /** The cleaner thread's work between two pauses. It also applies retention to compacted topics. */
  static void compact(BrokerServer server, TopicPartition partition) {
    LogCleaner.CleanerThread cleaner = server.logManager().cleaner().cleaners().get(0);
    expireProducers(server, partition);
    resume(server, partition);
    boolean cleaned = true;
    while (cleaned) {
      cleaned = (Boolean) Internals.call(cleaner, "cleanFilthiestLog");
    }
    pause(server, partition);
  }
}
