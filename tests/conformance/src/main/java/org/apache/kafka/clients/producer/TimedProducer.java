package org.apache.kafka.clients.producer;

import java.util.Map;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** The constructor that takes a clock is private to this package. */
public final class TimedProducer {
  private TimedProducer() {}

  public static KafkaProducer<String, String> open(Map<String, Object> settings, Time time) {
    var text = new StringSerializer();
    var config = new ProducerConfig(ProducerConfig.appendSerializerToConfig(settings, text, text));
    return new KafkaProducer<>(config, text, text, null, null, null, new ApiVersions(), time);
  }
}
