package offsetlab.spring;

import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What Kafka's Java clients make of their settings. */
final class Clients {
  private static final String CONSUMER =
      "group.id enable.auto.commit auto.commit.interval.ms auto.offset.reset isolation.level max.poll.records"
          + " max.poll.interval.ms session.timeout.ms heartbeat.interval.ms group.protocol";
  private static final String PRODUCER =
      "acks enable.idempotence retries linger.ms batch.size delivery.timeout.ms max.in.flight.requests.per.connection";

  private Clients() {}

  static Map<String, String> consumer(Map<String, Object> given) {
    Map<String, String> settings = pick(new ConsumerConfig(given), CONSUMER);
    settings.compute("group.protocol", (name, value) -> value.toLowerCase(Locale.ROOT));
    return settings;
  }

  /** Makes the producer, as some settings are refused only then. */
  static Map<String, String> producer(Map<String, Object> given) {
    new KafkaProducer<>(given).close(Duration.ZERO);
    Map<String, String> settings = pick(new ProducerConfig(given), PRODUCER);
    settings.replace("acks", "-1", "all");
    settings.put("transactional", String.valueOf(given.containsKey("transactional.id")));
    return settings;
  }

  /** The one client of a properties file, whose code supplies what the file leaves out. */
  static Map<String, Map<String, String>> ofFile(Configuration given, Broker broker) throws IOException {
    var file = new Properties();
    file.load(new StringReader(String.join("", given.files().values())));
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", broker.address));
    file.forEach((name, value) -> settings.putIfAbsent(name.toString(), value));
    for (String part : List.of("key", "value")) {
      settings.putIfAbsent(part + ".serializer", StringSerializer.class);
      settings.putIfAbsent(part + ".deserializer", StringDeserializer.class);
    }
    if (given.code().contains("producer")) {
      return Map.of("producer", producer(settings));
    }
    new KafkaConsumer<>(settings).close();
    return Map.of("consumer", consumer(settings));
  }

  private static Map<String, String> pick(AbstractConfig config, String names) {
    Map<String, String> settings = new TreeMap<>();
    Arrays.stream(names.split(" ")).forEach(name -> settings.put(name, String.valueOf(config.values().get(name))));
    return settings;
  }
}
