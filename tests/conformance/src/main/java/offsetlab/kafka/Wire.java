package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkClient;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.protocol.ApiKeys;

/** Watches a consumer's requests go out and come back. It changes none of them. */
final class Wire implements InvocationHandler {
  private final KafkaClient client;
  private final List<ClientRequest> unanswered = new ArrayList<>();
  private final Map<ApiKeys, Long> traffic = new EnumMap<>(ApiKeys.class);

  Wire(ConsumerNetworkClient network) {
    client = Internals.get(network, "client", KafkaClient.class);
    Class<?>[] types = {KafkaClient.class};
    Internals.set(network, "client", Proxy.newProxyInstance(Wire.class.getClassLoader(), types, this));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("send")) {
      sent((ClientRequest) arguments[0]);
    }
    try {
      Object result = method.invoke(client, arguments);
      if (method.getName().equals("poll")) {
        ((List<?>) result).forEach(response -> answered((ClientResponse) response));
      }
      return result;
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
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
