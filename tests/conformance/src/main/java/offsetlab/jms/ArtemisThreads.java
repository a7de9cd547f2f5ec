package offsetlab.jms;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import offsetlab.Await;
import org.apache.activemq.artemis.core.server.ServiceRegistry;
import org.apache.activemq.artemis.core.server.impl.ServiceRegistryImpl;

/** Thread pools for one run of Artemis, which tell when it is idle and put its redelivery delays on the script's clock. */
final class ArtemisThreads {
  final ServiceRegistry registry = new ServiceRegistryImpl();
  private final AtomicInteger unfinished = new AtomicInteger();

  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new SynchronousQueue<>()) {
        @Override
        public void execute(Runnable work) {
          unfinished.incrementAndGet();
          super.execute(work);
        }

        @Override
        protected void afterExecute(Runnable work, Throwable thrown) {
          unfinished.decrementAndGet();
        }
      };

  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(1) {
        @Override
        public ScheduledFuture<?> schedule(Runnable work, long delay, TimeUnit unit) {
          if (!work.getClass().getSimpleName().equals("ScheduledDeliveryRunnable")) {
            return super.schedule(work, delay, unit);
          }
          BrokerClock.schedule(work, unit.toMillis(delay));
          return null;
        }
      };

  ArtemisThreads() {
    registry.setExecutorService(workers);
    registry.setIOExecutorService(workers);
    registry.setPageExecutorService(workers);
    registry.setScheduledExecutorService(timers);
  }

  void awaitIdle() throws Exception {
    Await.until(() -> unfinished.get() == 0);
  }

  void end() {
    workers.shutdown();
    timers.shutdownNow();
  }
}
