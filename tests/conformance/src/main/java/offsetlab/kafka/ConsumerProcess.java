package offsetlab.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import offsetlab.Await;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.internals.AutoOffsetResetStrategy;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkClient;
import org.apache.kafka.clients.consumer.internals.Fetcher;
import org.apache.kafka.clients.consumer.internals.Heartbeat;
import org.apache.kafka.clients.consumer.internals.OffsetFetcher;
import org.apache.kafka.clients.consumer.internals.SubscriptionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.LeaveGroupRequest;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Timer;

/** One running {@link KafkaConsumer}, with the handles that make its timing exact. */
final class ConsumerProcess {
  final KafkaConsumer<String, String> consumer;
  final Wire wire;
  final int maxPollRecords;

  /** The offset after the last record processed, for each partition held since. */
  final Map<TopicPartition, OffsetAndMetadata> processed = new HashMap<>();

  private final Broker broker;
  private final String groupId;
  private final Object inner;
  private final ConsumerNetworkClient network;
  private final Heartbeat heartbeat;
  private final SubscriptionState subscriptions;

  /** The heartbeat thread does all its work under this monitor, and sleeps on it. */
  private final Object coordinator;

  ConsumerProcess(Broker broker, Map<String, Object> settings, List<String> topics) throws Exception {
    this.broker = broker;
    groupId = (String) settings.get("group.id");
    consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    inner = Internals.get(consumer, "delegate");
    network = Internals.get(inner, "client", ConsumerNetworkClient.class);
    coordinator = Internals.get(inner, "coordinator");
    heartbeat = Internals.get(coordinator, "heartbeat", Heartbeat.class);
    subscriptions = Internals.get(inner, "subscriptions", SubscriptionState.class);
    wire = new Wire(network);
    maxPollRecords = Internals.get(fetchConfig(), "maxPollRecords", Integer.class);
    consumer.subscribe(topics, new Listener());
    // Some of the client's requests are put off, rather than queued, while it has no connection.
    Await.until(() -> exchange() && wire.connect(broker.node));
  }

  private final class Listener implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      // Poll resumes them one at a time.
      consumer.pause(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      processed.keySet().removeAll(partitions);
    }
  }

  ConsumerRecords<String, String> pollOnce(int limit) {
    synchronized (coordinator) {
      Internals.set(fetchConfig(), "maxPollRecords", limit);
      return consumer.poll(Duration.ZERO);
    }
  }

  /** With an interval of 0, each of the real polls that make up one of a script would commit. */
  void holdAutoCommit(boolean hold) {
    Timer timer = Internals.get(coordinator, "nextAutoCommitTimer", Timer.class);
    if (timer != null && Internals.get(coordinator, "autoCommitIntervalMs", Integer.class) == 0) {
      timer.updateAndReset(hold ? 1 : 0);
    }
  }

  private Object fetchConfig() {
    return Internals.get(Internals.get(inner, "fetcher"), "fetchConfig");
  }

  /** A position taken from a commit counts only once its leader epoch has been checked. */
  void validatePositions() {
    Internals.get(inner, "offsetFetcher", OffsetFetcher.class).validatePositionsIfNeeded();
  }

  void dropPrefetched() {
    Fetcher<?, ?> fetcher = Internals.get(inner, "fetcher", Fetcher.class);
    fetcher.clearBufferedDataForUnassignedPartitions(Set.of());
  }

  /** What a commit without arguments would send. */
  Map<TopicPartition, OffsetAndMetadata> positions() {
    return subscriptions.allConsumed();
  }

  /**
   * What {@link KafkaConsumer#position} would say, or null. Calling it would change what follows,
   * by settling a seek to the beginning or end, so that offset is looked up on the side.
   */
  Long nextOffset(TopicPartition partition) {
    if (subscriptions.isAssigned(partition) && subscriptions.isOffsetResetNeeded(partition)) {
      boolean toEnd = subscriptions.resetStrategy(partition).equals(AutoOffsetResetStrategy.LATEST);
      var asked = List.of(partition);
      return (toEnd ? consumer.endOffsets(asked) : consumer.beginningOffsets(asked)).get(partition);
    }
    OffsetAndMetadata position = positions().get(partition);
    return position == null ? null : position.offset();
  }

  /** Sends and receives what it can. True if no answer is due, other than one the group holds back. */
  boolean exchange() throws Exception {
    synchronized (coordinator) {
      if (wire.awaits(ApiKeys.SYNC_GROUP)) {
        // A member that waits for its assignment counts as being inside poll().
        Internals.call(heartbeat, "resetTimeouts");
      }
      long before = wire.trafficExcept();
      network.pollNoWakeup();
      int pending = network.pendingRequestCount();
      boolean stale = Internals.get(inner, "metadata", Metadata.class).updateRequested();
      return wire.trafficExcept() == before && !stale && (pending == 0 || pending == 1 && parked());
    }
  }

  private String memberId() {
    return Internals.get(Internals.get(coordinator, "generation"), "memberId", String.class);
  }

  private boolean parked() throws Exception {
    String memberId = memberId();
    return wire.awaits(ApiKeys.JOIN_GROUP) && broker.groups.holdsJoin(groupId, memberId)
        || wire.awaits(ApiKeys.SYNC_GROUP) && broker.groups.holdsSync(groupId, memberId);
  }

  /** Has the heartbeat thread act now: it sends a heartbeat, or leaves if polling is overdue. */
  void beat() throws Exception {
    Timer due = Internals.get(heartbeat, "heartbeatTimer", Timer.class);
    synchronized (coordinator) {
      if (!beating()) {
        return;
      }
      due.updateAndReset(0);
    }
    Await.until(
        () -> {
          synchronized (coordinator) {
            coordinator.notifyAll();
            return due.notExpired() || !beating();
          }
        });
  }

  /** When the heartbeat thread must next act, to keep the session or to give up on the poll loop. */
  long nextDeadline() {
    synchronized (coordinator) {
      if (!beating()) {
        return Long.MAX_VALUE;
      }
      return Math.min(deadline("sessionTimer") - 1, deadline("pollTimer"));
    }
  }

  private long deadline(String timer) {
    return Internals.get(Internals.get(heartbeat, timer), "deadlineMs", Long.class);
  }

  /** A heartbeat sent behind a parked SyncGroup would be parked with it, so none is asked for. */
  private boolean beating() {
    String state = Internals.get(coordinator, "state").toString();
    return Set.of("STABLE", "COMPLETING_REBALANCE").contains(state) && !wire.awaits(ApiKeys.SYNC_GROUP);
  }

  void close() throws Exception {
    if (wire.awaits(ApiKeys.JOIN_GROUP) || wire.awaits(ApiKeys.SYNC_GROUP)) {
      // Its LeaveGroup would queue behind the parked request. On another connection it takes no time.
      var member = new MemberIdentity().setMemberId(memberId());
      network.poll(network.send(broker.node, new LeaveGroupRequest.Builder(groupId, List.of(member))));
      // It holds no partitions, so there is nothing to commit.
      crash();
    } else {
      consumer.close();
    }
  }

  /** What the broker sees of kill -9: the sockets close, with no commit and no LeaveGroup. */
  void crash() throws IOException {
    long before = wire.trafficExcept();
    Internals.call(coordinator, "closeHeartbeatThread");
    network.close();
    if (wire.trafficExcept() != before) {
      throw new AssertionError("a crashing consumer sent a request");
    }
  }
}
