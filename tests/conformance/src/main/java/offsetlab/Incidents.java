package offsetlab;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import offsetlab.kafka.TestKit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;

/**
 * A broker with topics and groups in the states that Explain my lag is asked about, for Kafka's tools
 * to be run against. It prints its address and its data folder, and stays up until its input ends.
 * Its clock runs, as the tools are processes of their own. Each group has the name of its topic.
 */
public final class Incidents {
  private static final int LIVE = 0;
  private static final int STOPPED = 1;
  private static final Duration POLL = Duration.ofMillis(100);

  private final KafkaClusterTestKit kit;
  private final Admin admin;

  private Incidents() throws Exception {
    kit = TestKit.format(new TestKitNodes.Builder().setNumBrokerNodes(2), Map.of());
    kit.startup();
    kit.waitForReadyBrokers();
    admin = Admin.create(settings());
  }

  public static void main(String[] arguments) {
    int status = 0;
    PrintStream caller = System.out;
    // The test kit talks on standard output.
    System.setOut(System.err);
    try {
      var incidents = new Incidents();
      incidents.stage();
      caller.println(incidents.address());
      caller.println(incidents.kit.brokers().get(LIVE).config().logDirs().get(0));
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (Exception failure) {
      failure.printStackTrace();
      status = 1;
    }
    // The broker's threads would keep the JVM alive. The caller removes its files.
    Runtime.getRuntime().halt(status);
  }

  private void stage() throws Exception {
    // This comes first, so that the coordinators' topics are made on the broker that is left.
    create("leaderless", Map.of(0, List.of(STOPPED)));
    kit.brokers().get(STOPPED).shutdown();
    commit("leaderless", 0, 0);

    for (String topic : List.of("marker", "busy")) {
      transaction(topic).commitTransaction();
      awaitEnd(topic, 2);
      commit(topic, 0, 1);
    }
    transaction("committed").commitTransaction();
    awaitEnd("committed", 2);
    transaction("aborted").abortTransaction();
    awaitEnd("aborted", 2);
    transaction("open");

    write("plain", 1);
    write("record", 1);
    commit("record", 0, 2);
    write("halves", 2);
    commit("halves", 0, 3);
    commit("halves", 1, 0);
    rebalanceForGood("rebalancing");
  }

  private String address() {
    var broker = kit.brokers().get(LIVE);
    return "localhost:" + broker.boundPort(kit.nodes().brokerListenerName());
  }

  private Map<String, Object> settings() {
    return new HashMap<>(Map.of("bootstrap.servers", address()));
  }

  private void create(String topic, Map<Integer, List<Integer>> replicas) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, replicas))).all().get();
    Await.until(() -> kit.brokers().get(LIVE).metadataCache().contains(topic));
  }

  private void commit(String topic, int partition, long offset) throws Exception {
    var offsets = Map.of(new TopicPartition(topic, partition), new OffsetAndMetadata(offset));
    admin.alterConsumerGroupOffsets(topic, offsets).all().get();
  }

  /** Three records in each partition, each in a batch of its own. */
  private void write(String topic, int partitions) throws Exception {
    create(topic, partitions == 1 ? Map.of(0, List.of(LIVE)) : Map.of(0, List.of(LIVE), 1, List.of(LIVE)));
    try (var producer = new KafkaProducer<>(settings(), new StringSerializer(), new StringSerializer())) {
      for (int count = 0; count < 3 * partitions; count++) {
        producer.send(new ProducerRecord<>(topic, count % partitions, null, "secret")).get();
      }
    }
  }

  /** A producer that has written one record, in a transaction that is still open. */
  private KafkaProducer<String, String> transaction(String topic) throws Exception {
    create(topic, Map.of(0, List.of(LIVE)));
    Map<String, Object> settings = settings();
    settings.put("transactional.id", topic);
    var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(new ProducerRecord<>(topic, "secret")).get();
    return producer;
  }

  /** A transaction's call returns before its marker is written. */
  private void awaitEnd(String topic, long end) throws Exception {
    var partition = new TopicPartition(topic, 0);
    var latest = Map.of(partition, OffsetSpec.latest());
    Await.until(() -> admin.listOffsets(latest).partitionResult(partition).get().offset() == end);
  }

  /** A second member asks to join, and the first never polls again. */
  private void rebalanceForGood(String group) throws Exception {
    write(group, 1);
    commit(group, 0, 3);
    KafkaConsumer<String, String> first = member(group);
    Await.until(() -> first.poll(POLL).isEmpty() && !first.assignment().isEmpty());
    KafkaConsumer<String, String> second = member(group);
    Await.until(() -> second.poll(POLL).isEmpty() && stateOf(group) == GroupState.PREPARING_REBALANCE);
  }

  private KafkaConsumer<String, String> member(String group) {
    Map<String, Object> settings = settings();
    settings.putAll(Map.of("group.id", group, "max.poll.interval.ms", 3_600_000));
    var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    consumer.subscribe(List.of(group));
    return consumer;
  }

  private GroupState stateOf(String group) throws Exception {
    return admin.describeConsumerGroups(List.of(group)).all().get().get(group).groupState();
  }
}
