package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import offsetlab.Proxies;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.ProduceRequest;

/**
 * A network that takes no time, for one producer. Its sender thread runs only inside {@link #settle},
 * and each request is answered before the thread takes its next turn. Records have a connection of
 * their own, so that a lost acknowledgement does not hold up metadata or the coordinators.
 */
final class ProducerNetwork implements InvocationHandler {
  /** An expiry, the error state and the aborts that follow each take a turn without a request. */
  private static final int QUIET_TURNS = 4;

  private static final long SELECT_MS = 2;

  private final KafkaClient client;
  private final Metadata metadata;
  private final ProducerBuffer buffer;
  private final Semaphore released = new Semaphore(0);
  private final Semaphore parked = new Semaphore(0);
  private volatile boolean ended;

  // The semaphores hand these from one thread to the other.
  private LostAnswers answers;
  private int toLose;
  private int quietTurns;
  private String unanswering;

  ProducerNetwork(Sender sender, ProducerBuffer buffer) {
    this.buffer = buffer;
    client = Internals.get(sender, "client", KafkaClient.class);
    metadata = Internals.get(sender, "metadata", Metadata.class);
    Internals.set(sender, "client", Proxies.of(KafkaClient.class, this));
    client.wakeup();
    parked.acquireUninterruptibly();
  }

  /** Lets the sender thread work until it has nothing left to do at this moment. */
  void settle() {
    if (!ended) {
      released.release();
      parked.acquireUninterruptibly();
    }
  }

  void loseAnswers(int count) {
    toLose = count;
  }

  /** Lets a sender thread that has been told to stop at once do so. */
  void cut() {
    ended = true;
    released.release();
  }

  boolean hasEnded() {
    return ended;
  }

  /** When the client will find its oldest request overdue. */
  long deadline() {
    var queues = Internals.get(Internals.get(client, "inFlightRequests"), "requests", Map.class);
    long first = Long.MAX_VALUE;
    for (Object queue : queues.values()) {
      for (Object request : (Iterable<?>) queue) {
        long sent = Internals.get(request, "sendTimeMs", Long.class);
        first = Math.min(first, sent + Internals.get(request, "requestTimeoutMs", Long.class) + 1);
      }
    }
    return first;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (answers == null && method.getName().equals("poll")) {
      answers = new LostAnswers(client);
    }
    if (answers == null || ended) {
      return Proxies.forward(client, method, arguments);
    }
    switch (method.getName()) {
      case "poll":
        endTurn();
        return List.of();
      case "isReady":
        return connect((Node) arguments[0], false);
      case "ready":
        buffer.beforeDrain();
        return connect(forRecords((Node) arguments[0]), answers.isDropping());
      case "newClientRequest":
        if (arguments[1] instanceof ProduceRequest.Builder) {
          arguments[0] = Integer.toString(Integer.MAX_VALUE - Integer.parseInt((String) arguments[0]));
        }
        break;
      case "send":
        sending((ClientRequest) arguments[0]);
        break;
      case "close":
        ended = true;
        parked.release();
        break;
      default:
    }
    return Proxies.forward(client, method, arguments);
  }

  private static Node forRecords(Node node) {
    return new Node(Integer.MAX_VALUE - node.id(), node.host(), node.port());
  }

  private boolean connect(Node node, boolean mayBeFull) {
    while (!client.ready(node, Clock.now())) {
      if (mayBeFull) {
        return false;
      }
      client.poll(SELECT_MS, Clock.now());
    }
    return true;
  }

  private void sending(ClientRequest request) {
    quietTurns = 0;
    if (request.requestBuilder() instanceof ProduceRequest.Builder) {
      if (!request.expectResponse()) {
        unanswering = request.destination();
      } else if (toLose > 0 && !answers.isDropping()) {
        toLose--;
        answers.dropFrom(request.destination());
      }
    }
  }

  private void endTurn() {
    exchange();
    if (unanswering != null) {
      // A broker takes a connection's requests in order, so this one's end shows that acks=0 is done.
      var probe = new MetadataRequest.Builder(List.of(), false);
      if (client.isReady(new Node(Integer.parseInt(unanswering), "", 0), Clock.now())) {
        client.send(client.newClientRequest(unanswering, probe, Clock.now(), true), Clock.now());
        exchange();
      }
      unanswering = null;
    }
    buffer.afterRequests();
    if (++quietTurns > QUIET_TURNS) {
      parked.release();
      released.acquireUninterruptibly();
      quietTurns = 0;
      if (!ended) {
        // Requests that became overdue as the clock leapt are given up before anything new is sent.
        exchange();
        buffer.afterRequests();
      }
    }
  }

  private void exchange() {
    client.poll(0, Clock.now());
    while (client.inFlightRequestCount() > answers.dropped() || metadata.updateRequested()) {
      client.poll(SELECT_MS, Clock.now());
    }
  }
}
