package offsetlab.spring;

import static offsetlab.spring.Topics.await;
import static offsetlab.spring.Topics.letters;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import kafka.server.BrokerServer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import scala.jdk.javaapi.CollectionConverters;

/** A Java producer sends A, and meets its fault at B. A record is accepted if its send does not fail. */
final class ProducerPlay implements AutoCloseable {
  private final String topic;
  private final Topics topics;
  private final KafkaProducer<String, String> producer;

  private ProducerPlay(Play play, Topics topics) throws Exception {
    this.topics = topics;
    topic = play.name();
    producer = new KafkaProducer<>(play.forClient(topics.brokers));
  }

  static Play.Outcome refuse(Play play, Topics topics) throws Exception {
    topics.create(play.name(), Topics.SMALL_RECORDS);
    // Without acknowledgments, a record that came before the partition is ready would be lost too.
    topics.send(play.name(), "0");
    try (var application = new ProducerPlay(play, topics)) {
      application.send("A").get();
      return application.outcome(application.send(Topics.LARGE_B));
    }
  }

  /** On three brokers of its own. The followers stop fetching, and the leader goes once it has B. */
  static Play.Outcome loseLeader(Play play) throws Exception {
    var nodes = new TestKitNodes.Builder().setNumBrokerNodes(3).setNumControllerNodes(1);
    var builder = new KafkaClusterTestKit.Builder(nodes.build());
    // However slow the machine is, the followers stay in sync and no broker is fenced.
    builder.setConfigProp("replica.lag.time.max.ms", "600000").setConfigProp("broker.session.timeout.ms", "600000");
    KafkaClusterTestKit cluster = builder.build();
    try {
      cluster.format();
      cluster.startup();
      cluster.waitForReadyBrokers();
      try (var topics = new Topics(cluster.bootstrapServers());
          var application = new ProducerPlay(play, topics)) {
        topics.create(new NewTopic(play.name(), Map.of(0, List.of(0, 1, 2))).configs(Map.of("min.insync.replicas", "2")));
        application.send("A").get();
        await("the followers to have A", () -> topics.read(play.name()).contains("A"));
        var partition = new TopicPartition(play.name(), 0);
        for (BrokerServer broker : cluster.brokers().values()) {
          broker.replicaManager().replicaFetcherManager().removeFetcherForPartitions(CollectionConverters.asScala(Set.of(partition)));
        }
        BrokerServer leader = cluster.brokers().get(0);
        Future<?> sent = application.send("B");
        await("the leader to have B", () -> leader.replicaManager().localLogOrException(partition).logEndOffset() > 1);
        leader.shutdown();
        return application.outcome(sent);
      }
    } finally {
      cluster.close();
    }
  }

  private Future<?> send(String value) {
    return producer.send(new ProducerRecord<>(topic, value));
  }

  private Play.Outcome outcome(Future<?> sendOfB) throws Exception {
    String accepted = "AB";
    try {
      sendOfB.get();
    } catch (ExecutionException error) {
      accepted = "A";
    }
    // Once a later record of this producer can be read, B can no longer turn up.
    await(
        "a record after B",
        () -> {
          send("1").get();
          return topics.read(topic).contains("1");
        });
    return new Play.Outcome(accepted, "", letters(topics.read(topic)), "", "");
  }

  @Override
  public void close() {
    producer.close();
  }
}
