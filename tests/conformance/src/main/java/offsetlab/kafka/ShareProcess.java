package offsetlab.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import offsetlab.Await;
import offsetlab.Failure;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkThread;
import org.apache.kafka.clients.consumer.internals.MemberState;
import org.apache.kafka.clients.consumer.internals.RequestManagers;
import org.apache.kafka.clients.consumer.internals.ShareMembershipManager;
import org.apache.kafka.clients.consumer.internals.events.ApplicationEvent;
import org.apache.kafka.clients.consumer.internals.events.ApplicationEventHandler;
import org.apache.kafka.clients.consumer.internals.events.ShareFetchEvent;
import org.apache.kafka.clients.consumer.internals.events.SharePollEvent;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.requests.ShareFetchRequest;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Timer;
import org.apache.kafka.coordinator.group.GroupCoordinatorConfig;

/** One running {@link KafkaShareConsumer}, with the handles that make its timing exact. */
final class ShareProcess {
  final KafkaShareConsumer<String, String> consumer;
  final String group;
  final String memberId;

  private final ShareLeader leader;
  private final String topic;
  private final Object inner;
  private final ApplicationEventHandler events;
  private final ShareMembershipManager membership;
  private final Object heartbeats;
  private final Object fetcher;
  private final ShareWire wire;
  private final List<Exception> refusals = new ArrayList<>();
  private long lastBeat;

  ShareProcess(ShareLeader leader, Map<String, Object> settings, String topic) throws Exception {
    this.leader = leader;
    this.topic = topic;
    group = (String) settings.get("group.id");
    consumer = new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    consumer.setAcknowledgementCommitCallback((offsets, refusal) -> refusals.add(refusal));
    consumer.subscribe(List.of(topic));
    inner = Internals.get(consumer, "delegate");
    events = Internals.get(inner, "applicationEventHandler", ApplicationEventHandler.class);
    var thread = Internals.get(events, "networkThread", ConsumerNetworkThread.class);
    var managers = Internals.get(thread, "requestManagers", RequestManagers.class);
    membership = managers.shareMembershipManager.orElseThrow();
    heartbeats = managers.shareHeartbeatRequestManager.orElseThrow();
    fetcher = managers.shareConsumeRequestManager.orElseThrow();
    memberId = membership.memberId();
    ShareAssignor.RANKS.put(memberId, (String) settings.get("client.id"));
    wire = new ShareWire(thread, this::fetching);
    wire.park();
    settle();
  }

  /** Left alone, the client would go on fetching in the background until it got something. */
  private void fetching(ShareFetchRequest.Builder request) {
    Internals.set(fetcher, "fetchMoreRecords", false);
    if (!request.data().isRenewAck()) {
      leader.writes.hold();
    }
  }

  /** One real poll that does not block. The fetch that it asks for is kept back in {@code fetches}. */
  List<ConsumerRecord<String, String>> pollOnce(List<ApplicationEvent> fetches) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    consumer.poll(Duration.ZERO).forEach(records::add);
    records.sort(Comparator.comparingInt(ConsumerRecord::partition));
    Collection<?> queue = Internals.get(events, "applicationEventQueue", Collection.class);
    queue.removeIf(event -> event instanceof ShareFetchEvent fetch && fetches.add(fetch));
    return records;
  }

  void send(List<ApplicationEvent> fetches, int partitions) throws Exception {
    // It would otherwise learn the leader of an added partition only after a fetch without it.
    Metadata metadata = Internals.get(inner, "metadata", Metadata.class);
    if (metadata.fetch().partitionsForTopic(topic).size() < partitions) {
      metadata.requestUpdate(true);
    }
    // The client takes up a new assignment only when it is told of a poll.
    events.add(new SharePollEvent(Long.MAX_VALUE, Clock.now()));
    settle();
    fetches.forEach(events::add);
    settle();
    sortBuffer();
  }

  /** The response lists its partitions in the order of a hash map. */
  private void sortBuffer() {
    Object buffer = Internals.get(inner, "fetchBuffer");
    Queue<?> queue = Internals.get(buffer, "completedFetches", Queue.class);
    List<?> fetched = new ArrayList<>(queue);
    fetched.sort(Comparator.comparingInt(each -> Internals.get(each, "partition", TopicIdPartition.class).partition()));
    queue.clear();
    Internals.call(buffer, "add", fetched);
  }

  void commit() throws Exception {
    block(consumer::commitSync).values().forEach(refusal -> refusals.add(refusal.orElse(null)));
  }

  void close() throws Exception {
    Errors.Call close =
        () ->
            block(
                () -> {
                  consumer.close();
                  return null;
                });
    leader.disconnect(group, memberId, false, close);
  }

  void crash() throws Exception {
    leader.disconnect(group, memberId, true, wire::cut);
  }

  /** Throws what the broker had against the acknowledgements since the last call, if anything. */
  void reportRefusals() {
    Internals.call(inner, "handleCompletedAcknowledgements");
    var names = refusals.stream().filter(each -> each != null).map(each -> each.getClass().getSimpleName());
    var first = names.sorted().findFirst();
    refusals.clear();
    if (first.isPresent()) {
      throw new Failure(first.get());
    }
  }

  /** Runs a call that waits for the background thread. */
  private <T> T block(Callable<T> call) throws Exception {
    var task = new FutureTask<>(call);
    new Thread(task, "share-application").start();
    Await.until(() -> wire.turn() & task.isDone());
    return task.get();
  }

  void settle() throws Exception {
    Metadata metadata = Internals.get(inner, "metadata", Metadata.class);
    // A response may leave work that only the next turn takes up.
    Await.until(() -> wire.turn() && wire.turn() && !metadata.updateRequested());
    leader.writes.settle();
  }

  boolean isMember() {
    return membership.state() != MemberState.UNSUBSCRIBED && membership.state() != MemberState.STALE;
  }

  /** Sends a heartbeat now, or leaves if polling is overdue. */
  void beat() throws Exception {
    if (isMember()) {
      Internals.get(Internals.get(heartbeats, "heartbeatRequestState"), "heartbeatTimer", Timer.class).updateAndReset(0);
      settle();
      lastBeat = Clock.now();
    }
  }

  /** When the background thread must next act, to keep the session or to give up on the poll loop. */
  long nextDeadline() {
    if (!isMember()) {
      return Long.MAX_VALUE;
    }
    long session = lastBeat + GroupCoordinatorConfig.SHARE_GROUP_MIN_SESSION_TIMEOUT_MS_DEFAULT - 1;
    return Math.min(session, Internals.get(Internals.get(heartbeats, "pollTimer"), "deadlineMs", Long.class));
  }
}
