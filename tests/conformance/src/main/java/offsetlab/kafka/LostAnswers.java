package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import offsetlab.Proxies;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.Selectable;

/**
 * {@code lose-ack}: stands between a client and its sockets, and drops what one connection receives
 * until the client gives that connection up. Noticing the silence is left to the client.
 */
final class LostAnswers implements InvocationHandler {
  private final Selectable sockets;
  private String droppingFrom;
  private int dropped;

  LostAnswers(KafkaClient client) {
    sockets = Internals.get(client, "selector", Selectable.class);
    Internals.set(client, "selector", Proxies.of(Selectable.class, this));
  }

  void dropFrom(String connection) {
    droppingFrom = connection;
  }

  boolean isDropping() {
    return droppingFrom != null;
  }

  /** How many requests the broker has answered in vain. */
  int dropped() {
    return dropped;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("completedReceives")) {
      List<NetworkReceive> heard = new ArrayList<>(sockets.completedReceives());
      heard.removeIf(receive -> receive.source().equals(droppingFrom));
      dropped += sockets.completedReceives().size() - heard.size();
      return heard;
    }
    if (method.getName().equals("close") && arguments != null && arguments[0].equals(droppingFrom)) {
      droppingFrom = null;
      dropped = 0;
    }
    return Proxies.forward(sockets, method, arguments);
  }
}
