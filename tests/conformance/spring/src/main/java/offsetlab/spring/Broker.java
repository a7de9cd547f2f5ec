package offsetlab.spring;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;

/** One Kafka broker on a free loopback port, which all applications share. It lives as long as the JVM. */
final class Broker {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "offsets.topic.replication.factor", "1",
          "offsets.topic.num.partitions", "1",
          "transaction.state.log.replication.factor", "1",
          "transaction.state.log.min.isr", "1",
          "transaction.state.log.num.partitions", "1",
          "log.index.size.max.bytes", "65536",
          "log.cleaner.enable", "false",
          "group.initial.rebalance.delay.ms", "0");

  final String address;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;

  Broker() throws Exception {
    var nodes = new TestKitNodes.Builder().setCombined(true).setNumBrokerNodes(1).setNumControllerNodes(1);
    var builder = new KafkaClusterTestKit.Builder(nodes.build());
    SETTINGS.forEach(builder::setConfigProp);
    KafkaClusterTestKit kit = builder.build();
    kit.format();
    kit.startup();
    kit.waitForReadyBrokers();
    address = kit.bootstrapServers();
    Map<String, Object> client = Map.of("bootstrap.servers", address, "retry.backoff.ms", "10");
    admin = Admin.create(client);
    producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
  }

  /** With one partition. */
  void createTopic(String name) throws InterruptedException, ExecutionException {
    admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
  }

  /** Writes to the first partition, and waits for the answer. */
  void send(String topic, String value) throws InterruptedException, ExecutionException {
    producer.send(new ProducerRecord<>(topic, 0, null, value)).get();
  }
}
