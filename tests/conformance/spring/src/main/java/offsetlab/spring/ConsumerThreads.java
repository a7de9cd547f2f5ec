package offsetlab.spring;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.context.ApplicationListener;
import org.springframework.kafka.event.ConsumerStartedEvent;

/** Keeps each container's first {@code ListenerConsumer}, which the container forgets if its consumer dies. */
final class ConsumerThreads implements ApplicationListener<ConsumerStartedEvent> {
  private final Map<Object, CompletableFuture<Object>> started = new ConcurrentHashMap<>();

  @Override
  public void onApplicationEvent(ConsumerStartedEvent event) {
    of(event.getContainer(Object.class)).complete(Application.field(event.getSource(), "listenerConsumer"));
  }

  Object firstOf(Object container) {
    return of(container).orTimeout(1, TimeUnit.MINUTES).join();
  }

  private CompletableFuture<Object> of(Object container) {
    return started.computeIfAbsent(container, key -> new CompletableFuture<>());
  }
}
