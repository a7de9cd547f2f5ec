package org.apache.kafka.controller;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;

/** The controller's own periodic tasks, run at a chosen moment. They are private to this package. */
public final class ControllerTasks {
  private final QuorumController controller;
  private final long sessionNanos;

  public ControllerTasks(Controller controller, long sessionMs) {
    this.controller = (QuorumController) controller;
    this.sessionNanos = TimeUnit.MILLISECONDS.toNanos(sessionMs);
  }

  public ClusterControlManager clusterControl() {
    return controller.clusterControl();
  }

  /** Dates a broker's last heartbeat back by a session, and runs the check for stale brokers. */
  public void expireSession(int broker) throws Exception {
    run(
        () -> {
          var session = new BrokerIdAndEpoch(broker, clusterControl().registration(broker).epoch());
          long lastHeard = System.nanoTime() - sessionNanos - 1;
          clusterControl().heartbeatManager().tracker().updateContactTime(session, lastHeard);
          return controller.replicationControl().maybeFenceOneStaleBroker();
        });
  }

  public void electPreferred() throws Exception {
    run(controller.replicationControl()::maybeBalancePartitionLeaders);
  }

  public void electUnclean() throws Exception {
    run(controller.replicationControl()::maybeElectUncleanLeaders);
  }

  /**
   * Must come before a topic is deleted. A new {@code min.insync.replicas} empties the ELR but not the
   * controller's index of it, which then outlives the topic and fails the next unclean registration.
   */
  public void forgetEligibleReplicas(String topic) throws Exception {
    ReplicationControlManager replication = controller.replicationControl();
    run(
        () -> {
          for (int broker : clusterControl().brokerRegistrations().keySet()) {
            replication.brokersToElrs().removeTopicEntryForBroker(replication.getTopicId(topic), broker);
          }
          return ControllerResult.of(List.of(), false);
        });
  }

  private void run(QuorumController.ControllerWriteOperation<Boolean> task) throws Exception {
    controller.appendWriteEvent("periodicTask", OptionalLong.empty(), task).get();
  }
}
