package offsetlab.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import offsetlab.Await;
import offsetlab.Proxies;
import org.apache.kafka.server.share.persister.Persister;

/** Watches the leader's writes to {@code __share_group_state}. It changes none, but can delay their answers. */
final class ShareWrites implements InvocationHandler {
  private final Persister real;
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

  ShareWrites(Persister real) {
    this.real = real;
  }

  Persister persister() {
    return Proxies.of(Persister.class, this);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws ReflectiveOperationException {
    if (!method.getName().equals("writeState")) {
      return method.invoke(real, arguments);
    }
    unfinished.incrementAndGet();
    var written = (CompletableFuture<?>) method.invoke(real, arguments);
    var answer = new CompletableFuture<Object>();
    written
        .thenCombine(gate, (result, open) -> result)
        .whenComplete(
            (result, failure) -> {
              if (failure == null) {
                answer.complete(result);
              } else {
                answer.completeExceptionally(failure);
              }
              unfinished.decrementAndGet();
            });
    return answer;
  }

  /** A fetch races the write of the acknowledgements that it carries. This makes it win, as it usually does. */
  void hold() {
    gate = new CompletableFuture<>();
  }

  void release() {
    gate.complete(null);
  }

  void settle() throws Exception {
    Await.until(() -> unfinished.get() == 0);
  }
}
