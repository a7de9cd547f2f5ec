package offsetlab.kafka;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Await;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.utils.Timer;

/** A script's running consumers, for whom the network and heartbeats take no time. */
final class Members {
  /** In the order that the script first named them. */
  final List<ConsumerProcess> running = new ArrayList<>();

  private Object atLastBeat;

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

  /** Every member sends a heartbeat. Those whose poll is overdue then give up, one at a time. */
  void beat() throws Exception {
    Map<ConsumerProcess, Timer> overdue = new LinkedHashMap<>();
    for (ConsumerProcess process : running) {
      Timer polls = process.pollTimer();
      if (polls != null && ConsumerProcess.deadline(polls) <= Clock.now()) {
        // A static member's session runs from the last heartbeat, which is the one of this instant.
        polls.updateAndReset(1);
        overdue.put(process, polls);
      }
    }
    beatUntilStill();
    for (var entry : overdue.entrySet()) {
      entry.getValue().updateAndReset(0);
      entry.getKey().beat();
      beatUntilStill();
    }
  }

  /** A round of heartbeats, and another if that one changed a group. */
  private void beatUntilStill() throws Exception {
    Object before = null;
    do {
      settle();
      if (before != null) {
        for (ConsumerProcess process : running) {
          process.broker.groups.requireClearVote(process.groupId);
        }
      }
      before = progress();
      for (ConsumerProcess process : running) {
        process.beat();
        settle();
      }
    } while (!progress().equals(before));
    atLastBeat = before;
  }

  void beatIfChanged() throws Exception {
    if (!progress().equals(atLastBeat)) {
      beatUntilStill();
    }
  }

  /** Under the consumer protocol all happens in heartbeats, and shows in what the coordinator writes. */
  private Object progress() {
    long traffic = traffic(ApiKeys.HEARTBEAT, ApiKeys.CONSUMER_GROUP_HEARTBEAT, ApiKeys.FETCH);
    return List.of(traffic, running.isEmpty() ? 0 : running.get(0).broker.groups.recordsWritten());
  }

  long nextDeadline() {
    return running.stream().mapToLong(ConsumerProcess::nextDeadline).min().orElse(Long.MAX_VALUE);
  }

  private long traffic(ApiKeys... ignored) {
    return running.stream().mapToLong(process -> process.wire.trafficExcept(ignored)).sum();
  }
}
