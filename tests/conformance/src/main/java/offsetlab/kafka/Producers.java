package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import offsetlab.Command;
import offsetlab.Verbs;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.clients.producer.internals.SeededPartitioner;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/** A script's producers, and the plain one that sends when no {@code by} is given. */
final class Producers {
  private static final String FOREVER = Integer.toString(Integer.MAX_VALUE);

  private final Broker broker;
  private final Topics topics;
  private final Consumers consumers;
  private final Transactions transactions;
  private final Map<String, Map<String, String>> specs = new HashMap<>();

  /** The plain producer's name is null. */
  private final Map<String, KafkaProducer<String, String>> running = new HashMap<>();

  Producers(Broker broker, Topics topics, Consumers consumers, Transactions transactions) {
    this.broker = broker;
    this.topics = topics;
    this.consumers = consumers;
    this.transactions = transactions;
  }

  void register(Verbs verbs) {
    verbs.on("producer", this::start);
    verbs.on("restart", specs::containsKey, this::start);
    verbs.on("produce", this::produce);
    verbs.on("crash", running::containsKey, command -> crash(running.remove(command.name())));
    verbs.on("close", running::containsKey, command -> close(running.remove(command.name())));
    call(verbs, "begin", command -> client(command).beginTransaction());
    call(verbs, "commit", command -> client(command).commitTransaction());
    call(verbs, "abort", command -> client(command).abortTransaction());
    call(verbs, "send-offsets", this::sendOffsets);
  }

  private void call(Verbs verbs, String verb, Verbs.Action action) {
    verbs.on(verb, running::containsKey, command -> Errors.asOutcome(() -> action.play(command)));
  }

  private KafkaProducer<String, String> client(Command command) {
    return running.get(command.name());
  }

  private void start(Command command) throws Exception {
    Map<String, String> spec = specs.computeIfAbsent(command.name(), name -> new HashMap<>());
    spec.putAll(command.settings());
    Errors.asOutcome(
        () -> {
          var producer = open(spec);
          try {
            if (spec.containsKey("transactional.id")) {
              producer.initTransactions();
            }
          } catch (KafkaException refused) {
            crash(producer);
            throw refused;
          }
          running.put(command.name(), producer);
        });
  }

  private KafkaProducer<String, String> open(Map<String, String> spec) {
    Map<String, Object> settings = broker.clientSettings();
    settings.putAll(spec);
    settings.computeIfPresent("transactional.id", (key, id) -> transactions.realId((String) id));
    settings.put("linger.ms", "0");
    settings.put("partitioner.adaptive.partitioning.enable", "false");
    settings.put("delivery.timeout.ms", FOREVER);
    settings.put("max.block.ms", FOREVER);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private void produce(Command command) throws Exception {
    var producer = running.computeIfAbsent(command.text("by"), plain -> open(Map.of()));
    String topic = topics.realName(command.name());
    seedDraws(producer, topic, Objects.toString(command.text("by"), "") + " " + command.name());
    Integer partition = command.has("partition") ? command.field("partition").asInt() : null;
    for (String value : command.texts("values")) {
      var record = new ProducerRecord<>(topic, partition, command.text("key"), value);
      for (JsonNode header : command.field("headers")) {
        record.headers().add(header.get(0).asText(), Utils.utf8(header.get(1).asText()));
      }
      Errors.asOutcome(() -> send(producer, record));
    }
  }

  /** Does nothing if the producer already has its seed for this topic. */
  private static void seedDraws(KafkaProducer<String, String> producer, String topic, String seed) {
    var buffer = Internals.get(producer, "accumulator", RecordAccumulator.class);
    // Asking for a partition's queue makes the accumulator set up the topic's partitioner.
    Internals.call(buffer, "getOrCreateDeque", new TopicPartition(topic, 0));
    Object topicInfo = Internals.get(buffer, "topicInfoMap", Map.class).get(topic);
    if (!(Internals.get(topicInfo, "builtInPartitioner") instanceof SeededPartitioner)) {
      int batchSize = Internals.get(buffer, "batchSize", Integer.class);
      Internals.set(topicInfo, "builtInPartitioner", new SeededPartitioner(topic, batchSize, seed));
    }
  }

  private static void send(KafkaProducer<String, String> producer, ProducerRecord<String, String> record)
      throws Exception {
    var buffer = Internals.get(producer, "accumulator", RecordAccumulator.class);
    try {
      producer.send(record).get();
    } catch (IllegalStateException outsideTransaction) {
      // The client has already buffered the record, and would send it with the next transaction
      // on that partition. The model leaves that out, as docs/fidelity.md says.
      Internals.call(buffer, "abortUndrainedBatches", outsideTransaction);
      throw outsideTransaction;
    } finally {
      // A future fails a moment before the sender thread has noted the error and dropped the batch.
      prod(producer, () -> !buffer.hasIncomplete());
    }
  }

  private static void close(KafkaProducer<String, String> producer) throws Exception {
    var closing = CompletableFuture.runAsync(producer::close);
    prod(producer, closing::isDone);
    closing.get();
  }

  /** The sender thread sometimes sleeps until a time-out, which never comes on a stopped clock. */
  private static void prod(KafkaProducer<String, String> producer, BooleanSupplier done) throws Exception {
    Sender sender = Internals.get(producer, "sender", Sender.class);
    while (!done.getAsBoolean()) {
      sender.wakeup();
      Thread.sleep(1);
    }
  }

  private void sendOffsets(Command command) {
    ConsumerProcess reader = consumers.running(command.text("consumer"));
    client(command).sendOffsetsToTransaction(reader.positions(), reader.consumer.groupMetadata());
  }

  /** With no time to close in, the sender thread stops at once and aborts nothing. */
  private static void crash(KafkaProducer<String, String> producer) {
    producer.close(Duration.ZERO);
  }

  void end() {
    running.values().forEach(Producers::crash);
  }
}
