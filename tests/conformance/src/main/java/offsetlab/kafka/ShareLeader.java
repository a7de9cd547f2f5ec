package offsetlab.kafka;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.server.BrokerServer;
import kafka.server.share.SharePartition;
import kafka.server.share.SharePartitionCache;
import kafka.server.share.SharePartitionManager;
import offsetlab.Await;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.server.share.ShareGroupListener;
import org.apache.kafka.server.share.SharePartitionKey;
import org.apache.kafka.server.share.fetch.InFlightBatch;
import org.apache.kafka.server.share.fetch.InFlightState;
import org.apache.kafka.server.share.session.ShareSessionCache;
import org.apache.kafka.server.share.session.ShareSessionKey;
import org.apache.kafka.server.storage.log.FetchParams;

/** The broker's keeper of share partitions, put on the script's clock and made to take partitions in order. */
@SuppressWarnings("try") // It inherits a close() that may be interrupted, and is never closed.
final class ShareLeader extends SharePartitionManager {
  /** One offset in the leader's memory. No request can ask for this. */
  record Slot(String state, int deliveries, String memberId) {}

  record View(long start, NavigableMap<Long, Slot> slots) {}

  private static final Map<BrokerServer, ShareLeader> INSTALLED = new WeakHashMap<>();

  final ShareLocks locks = new ShareLocks();
  final ShareWrites writes;
  private final ShareSessionCache sessions;
  private final SharePartitionCache partitions;
  private final AtomicInteger disconnects = new AtomicInteger();

  private ShareLeader(BrokerServer server, SharePartitionManager old, ShareWrites writes) {
    super(
        server.replicaManager(),
        ShareLocks.TIME,
        Internals.get(old, "cache", ShareSessionCache.class),
        Internals.get(old, "defaultRecordLockDurationMs", Integer.class),
        Internals.get(old, "maxDeliveryCount", Integer.class),
        Internals.get(old, "maxInFlightRecords", Integer.class),
        Internals.get(old, "remoteFetchMaxWaitMs", Long.class),
        writes.persister(),
        server.groupConfigManager(),
        server.brokerTopicStats());
    this.writes = writes;
    sessions = Internals.get(old, "cache", ShareSessionCache.class);
    partitions = Internals.get(this, "partitionCache", SharePartitionCache.class);
  }

  static ShareLeader of(BrokerServer server) throws Exception {
    if (!INSTALLED.containsKey(server)) {
      var leader = new ShareLeader(server, server.sharePartitionManager(), new ShareWrites(server.persister()));
      Internals.get(leader, "timer", AutoCloseable.class).close();
      Internals.set(leader, "timer", leader.locks);
      leader.countDisconnects();
      Internals.set(server.dataPlaneRequestProcessor(), "sharePartitionManager", leader);
      INSTALLED.put(server, leader);
    }
    return INSTALLED.get(server);
  }

  private void countDisconnects() {
    var real = Internals.get(sessions, "shareGroupListener", ShareGroupListener.class);
    sessions.registerShareGroupListener(
        new ShareGroupListener() {
          @Override
          public void onMemberLeave(String groupId, String memberId) {
            real.onMemberLeave(groupId, memberId);
            disconnects.incrementAndGet();
          }

          @Override
          public void onGroupEmpty(String groupId) {
            real.onGroupEmpty(groupId);
          }
        });
  }

  /** Kafka rotates the partitions from fetch to fetch, and serves first whichever has loaded first. */
  @Override
  public CompletableFuture<Map<TopicIdPartition, ShareFetchResponseData.PartitionData>> fetchMessages(
      String group, String member, FetchParams params, byte mode, int epoch, int most, int batch, List<TopicIdPartition> asked) {
    var ordered = asked.stream().sorted(Comparator.comparingInt(TopicIdPartition::partition)).toList();
    var loads = ordered.stream().map(partition -> load(new SharePartitionKey(group, partition)));
    int noRotation = 0;
    return CompletableFuture.allOf(loads.toArray(CompletableFuture<?>[]::new))
        .exceptionally(failure -> null)
        .thenCompose(loaded -> super.fetchMessages(group, member, params, mode, noRotation, most, batch, ordered))
        .whenComplete((response, failure) -> writes.release());
  }

  private CompletableFuture<Void> load(SharePartitionKey key) {
    var partition = (SharePartition) Internals.call(this, "getOrCreateSharePartition", key);
    // A partition whose place in the segment file is cached would be served before the others.
    Internals.call(partition, "updateFetchOffsetMetadata", -1L, null);
    return partition.maybeInitialize();
  }

  /** Ends a member's process, and returns once the broker has drawn its conclusions. */
  void disconnect(String group, String memberId, boolean crashes, Errors.Call end) throws Exception {
    boolean hasSession = sessions.get(new ShareSessionKey(group, memberId)) != null;
    int before = disconnects.get();
    end.run();
    if (hasSession) {
      Await.until(() -> !crashes || disconnects.get() > before);
      Await.until(() -> sessions.get(new ShareSessionKey(group, memberId)) == null);
      Await.until(() -> hasSessions(group) || loaded(group).isEmpty());
    }
    writes.settle();
  }

  private boolean hasSessions(String group) {
    synchronized (sessions) {
      Integer count = sessions.numMembers(group);
      return count != null && count > 0;
    }
  }

  /** The group's share partitions that are in memory. */
  Map<TopicPartition, View> loaded(String group) {
    Map<TopicPartition, View> views = new TreeMap<>(Comparator.comparing(TopicPartition::toString));
    for (TopicIdPartition id : partitions.topicIdPartitionsForGroup(group)) {
      SharePartition partition = partitions.get(new SharePartitionKey(group, id));
      if (partition != null) {
        views.put(id.topicPartition(), view(partition));
      }
    }
    return views;
  }

  private static View view(SharePartition partition) {
    NavigableMap<Long, Slot> slots = new TreeMap<>();
    for (Object value : ((Map<?, ?>) Internals.call(partition, "cachedState")).values()) {
      var batch = (InFlightBatch) value;
      for (long offset = batch.firstOffset(); offset <= batch.lastOffset(); offset++) {
        var each = batch.offsetState();
        InFlightState state = each == null ? Internals.get(batch, "batchState", InFlightState.class) : each.get(offset);
        slots.put(offset, new Slot(state.state().name(), state.deliveryCount(), state.memberId()));
      }
    }
    return new View((Long) Internals.call(partition, "startOffset"), slots);
  }
}
