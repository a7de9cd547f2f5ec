package offsetlab.spring;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Topics of one partition, as seen from outside the application. */
final class Topics implements AutoCloseable {
  /** A topic with these settings refuses {@link #LARGE_B}. */
  static final Map<String, String> SMALL_RECORDS = Map.of("max.message.bytes", "2000");

  static final String LARGE_B = "B" + " ".repeat(4000);

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  final String brokers;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private final KafkaConsumer<String, String> consumer;

  Topics(String brokers) {
    this.brokers = brokers;
    Map<String, Object> client = Map.of("bootstrap.servers", brokers, "fetch.max.wait.ms", "20");
    admin = Admin.create(client);
    producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
    consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer());
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TimeoutException("Waited in vain for " + what);
      }
      Thread.sleep(200);
    }
  }

  /** The records' names. Probes, which are numbers, are left out. */
  static String letters(List<String> values) {
    return String.join("", values).replaceAll("[^A-Z]", "");
  }

  void create(NewTopic topic) throws Exception {
    admin.createTopics(List.of(topic)).all().get();
  }

  void create(String name, Map<String, String> settings) throws Exception {
    create(new NewTopic(name, 1, (short) 1).configs(settings));
  }

  void send(String topic, String value) throws Exception {
    producer.send(new ProducerRecord<>(topic, value)).get();
  }

  List<String> read(String topic) {
    var partition = new TopicPartition(topic, 0);
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
    long end = consumer.endOffsets(List.of(partition)).get(partition);
    List<String> values = new ArrayList<>();
    while (consumer.position(partition) < end) {
      consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
    }
    return values;
  }

  /** What the binder has put into {@code error.TOPIC.GROUP}. */
  String deadLetters(String topic) throws Exception {
    var names = admin.listTopics().names().get().stream().filter(name -> name.startsWith("error." + topic + "."));
    return letters(names.flatMap(name -> read(name).stream()).toList());
  }

  /** The records behind the furthest commit of any group, as an application may make up its group's name. */
  String committed(String topic) throws Exception {
    long furthest = 0;
    for (String group : groups()) {
      var commit = admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().get(new TopicPartition(topic, 0));
      furthest = Math.max(furthest, commit == null ? 0 : commit.offset());
    }
    return letters(read(topic).subList(0, (int) furthest));
  }

  /** Spares the wait for a dead member's session to run out. No application may be running. */
  void expireMembers() throws Exception {
    for (var group : admin.describeConsumerGroups(groups()).all().get().values()) {
      if (!group.members().isEmpty()) {
        admin.removeMembersFromConsumerGroup(group.groupId(), new RemoveMembersFromConsumerGroupOptions()).all().get();
      }
    }
  }

  private List<String> groups() throws Exception {
    return admin.listGroups().all().get().stream().map(group -> group.groupId()).toList();
  }

  @Override
  public void close() {
    consumer.close();
    producer.close();
    admin.close();
  }
}
