package offsetlab.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;

/** The producers whose transactions carry the offsets of Spring's containers. */
final class SpringProducers {
  private final Broker broker;
  private final Transactions transactions;
  private final List<String> errors;
  private final List<DefaultKafkaProducerFactory<String, String>> factories = new ArrayList<>();

  SpringProducers(Broker broker, Transactions transactions, List<String> errors) {
    this.broker = broker;
    this.errors = errors;
    this.transactions = transactions;
  }

  /** The script's clock stands still during a call, so nothing may wait for it or time out. */
  static Map<String, Object> settings(Broker broker) {
    Map<String, Object> settings = broker.clientSettings();
    settings.remove("request.timeout.ms");
    settings.putAll(Map.of("linger.ms", 0, "retry.backoff.ms", 0));
    settings.putAll(Map.of("max.block.ms", Integer.MAX_VALUE, "delivery.timeout.ms", Integer.MAX_VALUE));
    return settings;
  }

  /** Spring numbers its producers after {@code prefix}. */
  DefaultKafkaProducerFactory<String, String> factory(String prefix) {
    var factory =
        new DefaultKafkaProducerFactory<String, String>(settings(broker)) {
          @Override
          protected Producer<String, String> createRawProducer(Map<String, Object> configs) {
            configs.compute("transactional.id", (key, id) -> transactions.realId((String) id));
            return new Awaiting(configs);
          }
        };
    factory.setTransactionIdPrefix(prefix);
    factories.add(factory);
    return factory;
  }

  /** A commit returns before its markers are written, and the script's clock stands still for a retry. */
  private final class Awaiting extends KafkaProducer<String, String> {
    Awaiting(Map<String, Object> configs) {
      super(configs, new StringSerializer(), new StringSerializer());
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
      try {
        super.sendOffsetsToTransaction(offsets, member);
      } catch (KafkaException refused) {
        errors.add(refused.getClass().getSimpleName());
        throw refused;
      }
    }

    @Override
    public void commitTransaction() {
      super.commitTransaction();
      try {
        transactions.settle();
      } catch (Exception failure) {
        throw new AssertionError(failure);
      }
    }
  }

  void end() {
    factories.forEach(DefaultKafkaProducerFactory::destroy);
  }
}
