package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import offsetlab.Proxies;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkThread;
import org.apache.kafka.clients.consumer.internals.NetworkClientDelegate;
import org.apache.kafka.common.requests.ShareFetchRequest;

/** Parks a share consumer's background thread, so that the harness can run that thread's loop turn by turn. */
final class ShareWire implements InvocationHandler {
  private final ConsumerNetworkThread thread;
  private final NetworkClientDelegate network;
  private final KafkaClient client;
  private final Consumer<ShareFetchRequest.Builder> onFetch;
  private final CountDownLatch parked = new CountDownLatch(1);
  private final CountDownLatch freed = new CountDownLatch(1);
  private volatile long traffic;

  ShareWire(ConsumerNetworkThread thread, Consumer<ShareFetchRequest.Builder> onFetch) {
    this.thread = thread;
    this.onFetch = onFetch;
    network = Internals.get(thread, "networkClientDelegate", NetworkClientDelegate.class);
    client = Internals.get(network, "client", KafkaClient.class);
  }

  void park() throws InterruptedException {
    Internals.set(network, "client", Proxies.of(KafkaClient.class, this));
    thread.wakeup();
    parked.await();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("poll")) {
      if (Thread.currentThread() == thread) {
        parked.countDown();
        freed.await();
      }
      List<?> responses = client.poll(0, Clock.now());
      traffic += responses.size();
      return responses;
    }
    if (method.getName().equals("send")) {
      traffic++;
      if (((ClientRequest) arguments[0]).requestBuilder() instanceof ShareFetchRequest.Builder fetch) {
        onFetch.accept(fetch);
      }
    }
    return Proxies.forward(client, method, arguments);
  }

  /** One turn of the loop. True if nothing went out or came in, and no answer is due. */
  boolean turn() {
    if (!thread.isRunning()) {
      // The consumer is closing, and waits for the thread to clean up.
      freed.countDown();
      return true;
    }
    long before = traffic;
    Internals.call(thread, "runOnce");
    return traffic == before && !network.hasAnyPendingRequests();
  }

  /** What the broker sees of kill -9: the thread ends and closes its sockets, and nothing is sent. */
  void cut() throws InterruptedException {
    long before = traffic;
    Internals.set(thread, "running", false);
    freed.countDown();
    thread.join();
    if (traffic != before) {
      throw new AssertionError("a crashing share consumer sent a request");
    }
  }
}
