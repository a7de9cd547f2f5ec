package offsetlab.jms;

import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/** One call of {@code onMessage}, on a thread of its own, which stays inside it and does as the script says. */
final class ListenerCall implements MessageListener {
  private final CompletableFuture<Message> given = new CompletableFuture<>();
  private final BlockingQueue<Runnable> orders = new LinkedBlockingQueue<>();
  private Thread thread;
  private boolean returning;

  /** Returns once the listener has the message. */
  Message begin(Runnable delivery) {
    thread =
        new Thread(
            () -> {
              delivery.run();
              given.completeExceptionally(new IllegalStateException("the listener was not called"));
            });
    thread.start();
    return given.join();
  }

  @Override
  public void onMessage(Message message) {
    given.complete(message);
    try {
      while (!returning) {
        orders.take().run();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  <T> T inside(Callable<T> work) throws Exception {
    var task = new FutureTask<>(work);
    orders.add(task);
    try {
      return task.get();
    } catch (ExecutionException wrapped) {
      throw wrapped.getCause() instanceof Exception cause ? cause : wrapped;
    }
  }

  /** Returns once the client library has dealt with the outcome. */
  void end(boolean throwing) throws InterruptedException {
    orders.add(
        () -> {
          if (throwing) {
            throw new IllegalArgumentException("thrown by the script");
          }
          returning = true;
        });
    thread.join();
  }
}
