package offsetlab.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafka.server.BrokerServer;
import offsetlab.Await;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.coordinator.group.GroupCoordinatorService;
import org.apache.kafka.metadata.bootstrap.BootstrapMetadata;
import org.apache.kafka.server.common.MetadataVersion;
import org.apache.kafka.tools.consumer.group.GroupsTool;

/** One real KRaft node on loopback, which plays one script at a time on a stopped clock. */
public final class Broker {
  private static final String NEVER = Integer.toString(Integer.MAX_VALUE);
  private static final String NEVER_LONG = Long.toString(Long.MAX_VALUE / 4_000_000);

  /** What a newly formatted cluster has. The test kit silently leaves all four at 0. */
  public static final Map<String, Short> FEATURES =
      Map.of(
          "group.version", (short) 1,
          "transaction.version", (short) 2,
          "share.version", (short) 1,
          "eligible.leader.replicas.version", (short) 1);

  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          // One small node.
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("num.network.threads", "1"),
          Map.entry("num.io.threads", "2"),
          Map.entry("group.coordinator.threads", "1"),
          Map.entry("log.cleaner.dedupe.buffer.size", "2097152"),
          Map.entry("log.index.size.max.bytes", "65536"),
          Map.entry("max.incremental.fetch.session.cache.slots", "0"),
          Map.entry("auto.create.topics.enable", "false"),
          // The network takes no time.
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          Map.entry("group.consumer.assignment.interval.ms", "0"),
          Map.entry("group.coordinator.append.linger.ms", "0"),
          Map.entry("controller.quorum.append.linger.ms", "0"),
          // A marker's own timestamp is read from the wall clock. On a stopped one, records' are the same.
          Map.entry("log.message.timestamp.type", "LogAppendTime"),
          // These run by the wall clock. Chores runs them by the script's clock instead.
          Map.entry("log.initial.task.delay.ms", "0"),
          Map.entry("log.retention.check.interval.ms", NEVER),
          Map.entry("log.cleaner.backoff.ms", NEVER),
          Map.entry("offsets.retention.check.interval.ms", NEVER_LONG),
          Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", NEVER),
          // Neither a leap of the clock nor a slow machine may look like a fault.
          Map.entry("producer.id.expiration.check.interval.ms", NEVER),
          Map.entry("transaction.remove.expired.transaction.cleanup.interval.ms", NEVER),
          Map.entry("request.timeout.ms", NEVER),
          Map.entry("controller.socket.timeout.ms", NEVER),
          Map.entry("broker.session.timeout.ms", NEVER),
          Map.entry("broker.heartbeat.interval.ms", "100000000"),
          Map.entry("connections.max.idle.ms", NEVER),
          Map.entry("metadata.log.max.snapshot.interval.ms", "0"),
          Map.entry("metadata.max.idle.interval.ms", "0"));

  /** For every client: no back-off, which a stopped clock would never end, and no time-out. */
  private static final Map<String, String> CLIENT_SETTINGS =
      Map.ofEntries(
          Map.entry("retry.backoff.ms", "0"),
          Map.entry("retry.backoff.max.ms", "0"),
          Map.entry("reconnect.backoff.ms", "0"),
          Map.entry("reconnect.backoff.max.ms", "0"),
          Map.entry("request.timeout.ms", NEVER),
          Map.entry("default.api.timeout.ms", NEVER),
          Map.entry("metadata.max.age.ms", NEVER_LONG),
          Map.entry("metadata.max.idle.ms", NEVER_LONG),
          Map.entry("metadata.recovery.strategy", "none"),
          Map.entry("connections.max.idle.ms", NEVER),
          Map.entry("enable.metrics.push", "false"),
          Map.entry("metric.reporters", ""));

  final BrokerServer server;
  final Admin admin;
  final Node node;
  final GroupsTool groupsTool;
  final GroupCoordinator groups;
  final GroupCoordinatorService groupHash;
  private final String address;

  public Broker() throws Exception {
    KafkaClusterTestKit cluster = start();
    server = cluster.brokers().get(0);
    address = cluster.bootstrapServers();
    admin = Admin.create(clientSettings());
    node = admin.describeCluster().nodes().get().iterator().next();
    groupsTool = new GroupsTool(admin);
    groups = new GroupCoordinator(server);
    groupHash = GroupHash.coordinator(server.config().groupCoordinatorConfig());
    assertFeatures();
    loadCoordinators();
    rollOffsetsOnlyOnRequest();
    Chores.holdAll(server);
    Clock.stopAt(Clock.now());
  }

  Map<String, Object> clientSettings() {
    Map<String, Object> settings = new HashMap<>(CLIENT_SETTINGS);
    settings.put("bootstrap.servers", address);
    return settings;
  }

  private static KafkaClusterTestKit start() throws Exception {
    var metadata =
        BootstrapMetadata.fromVersions(MetadataVersion.LATEST_PRODUCTION, FEATURES, "conformance");
    TestKitNodes nodes =
        new TestKitNodes.Builder()
            .setBootstrapMetadata(metadata)
            .setCombined(true)
            .setNumBrokerNodes(1)
            .setNumControllerNodes(1)
            .build();
    var builder = new KafkaClusterTestKit.Builder(nodes);
    SETTINGS.forEach(builder::setConfigProp);
    Shares.BROKER_SETTINGS.forEach(builder::setConfigProp);
    KafkaClusterTestKit cluster = builder.build();
    cluster.format();
    cluster.startup();
    cluster.waitForReadyBrokers();
    return cluster;
  }

  private void assertFeatures() throws Exception {
    var actual = admin.describeFeatures().featureMetadata().get().finalizedFeatures();
    FEATURES.forEach(
        (feature, level) -> {
          if (!actual.containsKey(feature) || actual.get(feature).maxVersionLevel() != level) {
            throw new IllegalStateException(feature + " is not " + level + " in " + actual);
          }
        });
  }

  /** Asking about a group and a transaction makes the broker create its two internal topics. */
  private void loadCoordinators() throws Exception {
    admin.listConsumerGroupOffsets("-").all().get();
    var options = new FenceProducersOptions().timeoutMs(Transactions.FENCE_TIMEOUT_MS);
    admin.fenceProducers(List.of("-"), options).all().get();
  }

  /**
   * Left alone, the topic would roll and be cleaned by the age and size of what earlier scripts
   * wrote, and of the records that hold groups' members.
   */
  private void rollOffsetsOnlyOnRequest() throws Exception {
    var changes =
        Stream.of(new ConfigEntry("segment.ms", NEVER_LONG), new ConfigEntry("min.cleanable.dirty.ratio", "0"))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET));
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, OffsetsTopic.PARTITION.topic());
    admin.incrementalAlterConfigs(Map.of(topic, changes.toList())).all().get();
    Await.until(() -> server.logManager().getLog(OffsetsTopic.PARTITION, false).get().config().minCleanableRatio == 0);
  }
}
