package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import offsetlab.Await;
import offsetlab.Proxies;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.consumer.internals.ConsumerNetworkThread;

/**
 * Parks a consumer's background thread and runs its loop on the player's thread instead, so that
 * members act in the order that the harness chooses and not in that of the scheduler.
 */
final class NetworkLoop implements InvocationHandler {
  private final ConsumerNetworkThread thread;
  private final KafkaClient client;
  private final Callable<Boolean> step;
  private final CountDownLatch parked = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private boolean turning;

  /** {@code step} turns the loop and says whether it has run out of work. */
  NetworkLoop(ConsumerNetworkThread thread, Callable<Boolean> step) throws Exception {
    this.thread = thread;
    this.step = step;
    Object network = Internals.get(thread, "networkClientDelegate");
    client = Internals.get(network, "client", KafkaClient.class);
    Internals.set(network, "client", Proxies.of(KafkaClient.class, this));
    Await.until(
        () -> {
          client.wakeup();
          return parked.getCount() == 0;
        });
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    boolean inBackground = Thread.currentThread() == thread;
    if (method.getName().equals("poll")) {
      arguments[0] = 0L;
      if (inBackground) {
        parked.countDown();
        released.await();
      }
    } else if (method.getName().equals("wakeup") && !inBackground && !turning) {
      // The application has queued an event, and may block on it next. Or it is closing the thread.
      if (thread.isRunning()) {
        Await.until(step);
      } else {
        released.countDown();
      }
    }
    return Proxies.forward(client, method, arguments);
  }

  void turn() {
    turning = true;
    try {
      Internals.call(thread, "runOnce");
    } finally {
      turning = false;
    }
  }

  /** Closes the sockets, and then lets the thread find that it has nothing left to say goodbye with. */
  void kill() throws Exception {
    client.close();
    Internals.set(thread, "running", false);
    Internals.set(thread, "networkClientDelegate", null);
    thread.interrupt();
    thread.join();
  }
}
