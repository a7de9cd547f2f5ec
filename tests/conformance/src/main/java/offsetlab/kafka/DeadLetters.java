package offsetlab.kafka;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import offsetlab.Answers;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.support.KafkaHeaders;

/** Spring's {@link DeadLetterPublishingRecoverer}, and the headers of what it has written. */
final class DeadLetters {
  private final Broker broker;
  private final Topics topics;
  private final Groups groups;
  private final List<String> errors;
  private final long start = Clock.now();
  private final List<DefaultKafkaProducerFactory<String, String>> factories = new ArrayList<>();
  private final Set<String> written = new LinkedHashSet<>();

  DeadLetters(Broker broker, Topics topics, Groups groups, List<String> errors) {
    this.broker = broker;
    this.errors = errors;
    this.topics = topics;
    this.groups = groups;
  }

  /** Without a suffix, the destination is Spring's choice. */
  DeadLetterPublishingRecoverer recoverer(Optional<String> suffix) {
    var factory =
        new DefaultKafkaProducerFactory<String, String>(SpringProducers.settings(broker)) {
          @Override
          protected Producer<String, String> createRawProducer(Map<String, Object> configs) {
            return new Renaming(configs);
          }
        };
    factories.add(factory);
    var template = new KafkaTemplate<>(factory);
    template.setMicrometerEnabled(false);
    return suffix.isEmpty()
        ? new DeadLetterPublishingRecoverer(template)
        : new DeadLetterPublishingRecoverer(
            template, (record, thrown) -> new TopicPartition(record.topic() + suffix.get(), record.partition()));
  }

  /** Spring adds its suffix to a topic's name on the broker, and means the script's name with that suffix. */
  static String inScript(Topics topics, String asked) {
    int end = asked.length();
    while (topics.scriptName(asked.substring(0, end)) == null) {
      end--;
    }
    return topics.scriptName(asked.substring(0, end)) + asked.substring(end);
  }

  private final class Renaming extends KafkaProducer<String, String> {
    Renaming(Map<String, Object> configs) {
      super(configs, new StringSerializer(), new StringSerializer());
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<String, String> record, Callback callback) {
      String name = inScript(topics, record.topic());
      written.add(name);
      return super.send(
          new ProducerRecord<>(
              topics.realName(name), record.partition(), record.timestamp(), record.key(), record.value(), record.headers()),
          (stored, refusal) -> {
            if (refusal != null) {
              errors.add(refusal.getClass().getSimpleName());
            }
            callback.onCompletion(stored, refusal);
          });
    }
  }

  boolean hasWritten() {
    return !written.isEmpty();
  }

  void observe(Answers answers) {
    for (TopicPartition partition : written.stream().flatMap(name -> topics.partitions(name).stream()).toList()) {
      for (LogSegment segment : topics.log(partition).logSegments()) {
        for (Record record : segment.log().records()) {
          observe(topics.inScript(partition), record, answers);
        }
      }
    }
  }

  private void observe(Answers.Partition at, Record record, Answers answers) {
    answers.list(Stream.of(record.headers()).map(Header::key).toList(), "headers", at, record.offset());
    for (String name : Stream.of(record.headers()).map(Header::key).distinct().toList()) {
      Header last = Stream.of(record.headers()).filter(header -> header.key().equals(name)).reduce((a, b) -> b).orElseThrow();
      spell(last).ifPresent(value -> answers.one(value, "header", at, record.offset(), name));
    }
  }

  /** Empty for the stack trace, and for the timestamp type, which this broker is steered to override. */
  private Optional<Object> spell(Header header) {
    var bytes = ByteBuffer.wrap(header.value());
    return Optional.ofNullable(
        switch (header.key()) {
          case KafkaHeaders.DLT_EXCEPTION_STACKTRACE, KafkaHeaders.DLT_ORIGINAL_TIMESTAMP_TYPE -> null;
          case KafkaHeaders.DLT_ORIGINAL_TOPIC -> topics.scriptName(Utils.utf8(bytes));
          case KafkaHeaders.DLT_ORIGINAL_CONSUMER_GROUP -> groups.scriptName(Utils.utf8(bytes));
          case KafkaHeaders.DLT_ORIGINAL_PARTITION -> bytes.getInt();
          case KafkaHeaders.DLT_ORIGINAL_OFFSET -> bytes.getLong();
          case KafkaHeaders.DLT_ORIGINAL_TIMESTAMP -> bytes.getLong() - start;
          default -> Utils.utf8(bytes);
        });
  }

  void end() {
    factories.forEach(DefaultKafkaProducerFactory::destroy);
  }
}
