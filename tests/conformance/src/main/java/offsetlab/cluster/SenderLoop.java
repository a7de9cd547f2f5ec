package offsetlab.cluster;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import offsetlab.Await;
import offsetlab.Proxies;
import offsetlab.kafka.Internals;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.ProduceRequest;

/**
 * Stands between a producer's sender thread and its network client. The thread waits here for its
 * turn, and the harness does its polling: until each request is answered or parked by a leader.
 */
final class SenderLoop implements InvocationHandler {
  /** The leader's time-out for the request is far off, and tells its parked answer from all others. */
  private record Request(ClientRequest sent, int leadersTimeout) {}

  private static final AtomicInteger TIMEOUTS = new AtomicInteger(Cluster.NEVER);

  private final Cluster cluster;
  private final KafkaClient client;
  private final Turnstile turnstile = new Turnstile();
  private final List<Request> unanswered = new CopyOnWriteArrayList<>();
  private final Map<Request, ParkedRequest> parked = new HashMap<>();
  private final Set<String> sentWithoutAcks = new HashSet<>();
  private long requests;
  private volatile boolean released;

  SenderLoop(Cluster cluster, Sender sender) {
    this.cluster = cluster;
    client = Internals.get(sender, "client", KafkaClient.class);
    Internals.set(sender, "client", Proxies.of(KafkaClient.class, this));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("poll")) {
      turnstile.pass();
      return List.of();
    }
    if (method.getName().equals("connectionFailed") && released) {
      // The sender may be waiting for a connection, with a time-out that a stopped clock never ends.
      return true;
    }
    if (method.getName().equals("ready")) {
      // A client that wants metadata sends nothing else, and with no back-off it would always want more.
      var node = (org.apache.kafka.common.Node) arguments[0];
      return client.ready(node, now()) || isConnectedTo(node.idString());
    }
    if (method.getName().equals("send")) {
      note((ClientRequest) arguments[0]);
    }
    return Proxies.forward(client, method, arguments);
  }

  private void note(ClientRequest request) {
    requests++;
    if (request.requestBuilder() instanceof ProduceRequest.Builder builder) {
      int timeout = TIMEOUTS.decrementAndGet();
      Internals.get(builder, "data", ProduceRequestData.class).setTimeoutMs(timeout);
      unanswered.add(new Request(request, timeout));
      if (!request.expectResponse()) {
        sentWithoutAcks.add(request.destination());
      }
    }
  }

  /** Once round the sender's loop, and then all the answers that will come. */
  void turn() throws Exception {
    holdThread();
    turnstile.turn();
    pollOnly();
  }

  private void holdThread() throws Exception {
    Await.until(
        () -> {
          if (!turnstile.isWaiting()) {
            client.wakeup();
          }
          return turnstile.isWaiting();
        });
  }

  void pollOnly() throws Exception {
    holdThread();
    // With this connection idle, a request for metadata never queues behind a parked one.
    client.ready(cluster.address(Cluster.COORDINATOR), now());
    poll(0);
    while (!isQuiet()) {
      poll(1);
    }
  }

  private void poll(long timeout) {
    for (ClientResponse response : client.poll(timeout, now())) {
      for (Request request : unanswered) {
        if (request.sent().correlationId() == response.requestHeader().correlationId()) {
          unanswered.remove(request);
          abandon(request);
        }
      }
    }
    // A broker takes a connection's requests in order, so this answer shows that acks=0 has been dealt with.
    for (String node : new ArrayList<>(sentWithoutAcks)) {
      if (client.inFlightRequestCount(node) == 0) {
        sentWithoutAcks.remove(node);
        if (isConnectedTo(node)) {
          client.send(client.newClientRequest(node, new ApiVersionsRequest.Builder(), now(), true), now());
        }
      }
    }
  }

  private boolean isQuiet() {
    int heldUp = 0;
    for (Node node : cluster.running()) {
      String id = Integer.toString(node.id);
      var oldest = unanswered.stream().filter(request -> request.sent().destination().equals(id)).findFirst();
      if (oldest.isPresent() && isParked(node, oldest.get())) {
        heldUp += client.inFlightRequestCount(id);
      }
    }
    return client.inFlightRequestCount() == heldUp;
  }

  private boolean isParked(Node leader, Request request) {
    return parked.computeIfAbsent(request, unknown -> ParkedRequest.find(leader, request.leadersTimeout())) != null;
  }

  /** Has the leaders send the answers that they have for parked requests, and says whether there were any. */
  boolean releaseAnswers() {
    return parked.values().removeIf(ParkedRequest::release);
  }

  private void abandon(Request request) {
    ParkedRequest held = parked.remove(request);
    if (held != null) {
      held.abandon();
    }
  }

  /** How many the sender has made. The network client's own, such as for metadata, do not count. */
  long requests() {
    return requests;
  }

  boolean isConnectedTo(Node broker) {
    return isConnectedTo(Integer.toString(broker.id));
  }

  private boolean isConnectedTo(String node) {
    return (Boolean) Internals.call(client, "canSendRequest", node, now());
  }

  /** A request has timed out once strictly more than {@code request.timeout.ms} has passed. */
  long nextTimeout() {
    var sent = unanswered.stream().map(Request::sent);
    return sent.mapToLong(each -> each.createdTimeMs() + each.requestTimeoutMs() + 1).min().orElse(Long.MAX_VALUE);
  }

  void release() {
    unanswered.forEach(this::abandon);
    released = true;
    turnstile.remove();
  }

  private long now() {
    return cluster.time.milliseconds();
  }
}
