package offsetlab.kafka;

import java.util.ArrayList;
import java.util.List;
import offsetlab.Await;
import org.apache.kafka.common.protocol.ApiKeys;

/** A script's running consumers, for whom the network and heartbeats take no time. */
final class Members {
  final List<ConsumerProcess> running = new ArrayList<>();

  /** Returns once every request has its answer or is parked in a rebalance. */
  void settle() throws Exception {
    Await.until(
        () -> {
          long before = traffic();
          boolean idle = true;
          for (ConsumerProcess process : running) {
            idle &= process.exchange();
          }
          return idle && traffic() == before;
        });
  }

  /** Every member sends a heartbeat, and another if that round changed a group. */
  void beat() throws Exception {
    long before;
    do {
      settle();
      before = traffic(ApiKeys.HEARTBEAT);
      for (ConsumerProcess process : running) {
        process.beat();
        settle();
      }
    } while (traffic(ApiKeys.HEARTBEAT) != before);
  }

  long nextDeadline() {
    return running.stream().mapToLong(ConsumerProcess::nextDeadline).min().orElse(Long.MAX_VALUE);
  }

  private long traffic(ApiKeys... ignored) {
    return running.stream().mapToLong(process -> process.wire.trafficExcept(ignored)).sum();
  }
}
