package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import offsetlab.Proxies;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * Watches a consumer's requests go out and come back. It hands commits to a {@link CommitLine}, if
 * the script has put faults on one, and moves the time that {@code by_duration} asks for.
 */
final class Wire implements InvocationHandler {
  private static final long LONGEST_SCRIPT_MS = 300_000;

  private final KafkaClient client;
  private final List<ClientRequest> unanswered = new ArrayList<>();
  private final Map<ApiKeys, Long> traffic = new EnumMap<>(ApiKeys.class);

  /** Answers that did not come through the client's own connection. */
  private final Queue<ClientResponse> arrived = new ConcurrentLinkedQueue<>();

  volatile CommitLine line;

  /** The duration of {@code auto.offset.reset=by_duration}, as the client has read it. */
  volatile Duration lookBack;

  /** {@code network} is whatever keeps the consumer's {@link KafkaClient} in a field {@code client}. */
  Wire(Object network) {
    client = Internals.get(network, "client", KafkaClient.class);
    Internals.set(network, "client", Proxies.of(KafkaClient.class, this));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("send")) {
      var request = (ClientRequest) arguments[0];
      if (line != null && line.takes(this, request)) {
        return null;
      }
      if (lookBack != null && request.apiKey() == ApiKeys.LIST_OFFSETS) {
        dateByScript(request);
      }
      sent(request);
    } else if (method.getName().equals("poll")) {
      for (ClientResponse response; (response = arrived.poll()) != null; ) {
        answered(response);
        response.onComplete();
        arguments[0] = 0L;
      }
    }
    Object result = Proxies.forward(client, method, arguments);
    if (method.getName().equals("poll")) {
      ((List<?>) result).forEach(response -> answered((ClientResponse) response));
    }
    return result;
  }

  void deliver(ClientResponse response) {
    arrived.add(response);
  }

  /** {@code AutoOffsetResetStrategy} is the one part of the client that reads the wall clock itself. */
  private void dateByScript(ClientRequest request) {
    for (var topic : Internals.get(request.requestBuilder(), "data", ListOffsetsRequestData.class).topics()) {
      for (var partition : topic.partitions()) {
        if (partition.timestamp() >= 0) {
          long age = System.currentTimeMillis() - lookBack.toMillis() - partition.timestamp();
          if (Math.abs(age) > LONGEST_SCRIPT_MS) {
            throw new AssertionError("by_duration did not ask for the present less its duration");
          }
          partition.setTimestamp(Clock.now() - lookBack.toMillis());
        }
      }
    }
  }

  private synchronized void sent(ClientRequest request) {
    unanswered.add(request);
    traffic.merge(request.apiKey(), 1L, Long::sum);
  }

  private synchronized void answered(ClientResponse response) {
    var header = response.requestHeader();
    unanswered.removeIf(request -> request.correlationId() == header.correlationId());
    traffic.merge(header.apiKey(), 1L, Long::sum);
  }

  /** Starts to connect if need be, and says whether the node is ready. */
  boolean connect(Node node) {
    return client.ready(node, Clock.now());
  }

  synchronized boolean awaits(ApiKeys kind) {
    return unanswered.stream().anyMatch(request -> request.apiKey() == kind);
  }

  /** How many requests and responses there have been, leaving out the given kinds. */
  synchronized long trafficExcept(ApiKeys... ignored) {
    List<ApiKeys> kinds = List.of(ignored);
    return traffic.keySet().stream().filter(kind -> !kinds.contains(kind)).mapToLong(traffic::get).sum();
  }
}
