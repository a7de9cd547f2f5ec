package offsetlab.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import kafka.server.ControllerServer;
import offsetlab.Await;
import offsetlab.kafka.Internals;
import offsetlab.kafka.TestKit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.controller.ControllerTasks;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.metadata.placement.ReplicaPlacer;

/**
 * A real KRaft cluster on loopback: a controller, a broker that holds only the coordinators' topics,
 * and up to five that scripts may break. Each of those starts when a script first needs it.
 */
public final class Cluster {
  static final int COORDINATOR = 0;
  static final int NEVER = Integer.MAX_VALUE;
  private static final int MOST_BROKERS = 5;

  private static final Map<String, Object> SETTINGS =
      Map.ofEntries(
          Map.entry("background.threads", 2),
          // Copying takes no time.
          Map.entry("replica.fetch.wait.max.ms", 0),
          Map.entry("replica.fetch.backoff.ms", 10),
          // Records bear the script's time, which is ahead of the wall clock.
          Map.entry("log.message.timestamp.after.max.ms", Long.MAX_VALUE),
          // Brokers asks for a controlled shutdown itself, where the script has one.
          Map.entry("controlled.shutdown.enable", false),
          // These run by the wall clock. ClusterScenario runs them by the script's clock instead.
          Map.entry("replica.lag.time.max.ms", NEVER),
          Map.entry("leader.imbalance.check.interval.seconds", NEVER),
          Map.entry("unclean.leader.election.interval.ms", NEVER),
          // A slow machine may not look like a fault.
          Map.entry("log.initial.task.delay.ms", NEVER),
          Map.entry("group.max.session.timeout.ms", NEVER),
          Map.entry("initial.broker.registration.timeout.ms", NEVER),
          Map.entry("controller.quorum.fetch.timeout.ms", 600_000));

  final ScriptTime time = new ScriptTime();
  final List<Node> nodes = new ArrayList<>();
  final ControllerTasks controllerTasks;
  final Placement placement;
  final Admin admin;
  private final ControllerServer controller;

  public Cluster() throws Exception {
    KafkaClusterTestKit kit = TestKit.format(new TestKitNodes.Builder().setNumBrokerNodes(1 + MOST_BROKERS), SETTINGS);
    controller = kit.controllers().values().iterator().next();
    controller.startup();
    controllerTasks = new ControllerTasks(controller.controller(), NEVER);
    for (int id = 0; id <= MOST_BROKERS; id++) {
      nodes.add(new Node(kit.brokers().get(id), time));
    }
    start(List.of(nodes.get(COORDINATOR)));
    admin = Admin.create(clientSettings());
    // While there is no other broker, asking about a group and a transaction puts their topics here.
    admin.listConsumerGroupOffsets("-").all().get();
    admin.fenceProducers(List.of("-")).all().get();
    placement = new Placement(Internals.get(controllerTasks.clusterControl(), "replicaPlacer", ReplicaPlacer.class));
    Internals.set(controllerTasks.clusterControl(), "replicaPlacer", placement);
  }

  Map<String, Object> clientSettings() {
    var address = address(COORDINATOR);
    return TestKit.clientSettings(address.host() + ":" + address.port());
  }

  org.apache.kafka.common.Node address(int id) {
    var server = nodes.get(id).server;
    int port = server.boundPort(server.config().interBrokerListenerName());
    return new org.apache.kafka.common.Node(id, "localhost", port);
  }

  void start(List<Node> stopped) throws Exception {
    Executor ownThread = task -> new Thread(task).start();
    var starts = stopped.stream().map(node -> CompletableFuture.runAsync(node::start, ownThread));
    for (var start : starts.toList()) {
      start.get();
    }
    for (Node node : stopped) {
      Await.until(() -> knowsAll(node));
      node.takeControl();
    }
  }

  List<Node> running() {
    return nodes.stream().filter(Node::isRunning).toList();
  }

  /** Whether every running broker has acted on all that the controller has decided. */
  boolean isInformed() {
    return running().stream().allMatch(this::knowsAll);
  }

  private boolean knowsAll(Node node) {
    return node.server.sharedServer().loader().lastAppliedOffset() + 1 >= decisions();
  }

  /** The length of the controller's log. */
  long decisions() {
    return controller.raftManager().client().logEndOffset();
  }

  /** What the controller has decided, as far as it has been published. */
  PartitionRegistration registration(TopicPartition partition) {
    var topics = nodes.get(COORDINATOR).server.metadataCache().currentImage().topics();
    return topics.getTopic(partition.topic()).partitions().get(partition.partition());
  }

  /** Null if there is no leader, or its process is dead. */
  Node leader(TopicPartition partition) {
    int id = registration(partition).leader;
    return id >= 0 && nodes.get(id).isRunning() ? nodes.get(id) : null;
  }
}
