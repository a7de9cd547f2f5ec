package offsetlab.spring;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/** The code of the applications. It is the least that Spring needs, and configures nothing. */
final class Code {
  private Code() {}

  /** What a listener or a function does with the values of one call. */
  interface Work {
    void on(List<String> values);
  }

  private static List<String> values(Object payload) {
    if (payload instanceof List<?> batch) {
      return batch.stream().flatMap(item -> values(item).stream()).toList();
    }
    return List.of(payload instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : payload.toString());
  }

  /** Under a manual ack mode, acknowledges after the work. */
  private static String handle(Message<?> message, Work work) {
    List<String> values = values(message.getPayload());
    work.on(values);
    if (message.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT) instanceof Acknowledgment acknowledgment) {
      acknowledgment.acknowledge();
    }
    return String.join(",", values);
  }

  /** Boot alone. The binder is on the class path, and without a function it binds nothing. */
  @EnableAutoConfiguration
  static class Boot {}

  /** Takes a record or a batch, as {@code spring.kafka.listener.type} decides. */
  record Listener(Work work) {
    @KafkaListener(topics = "${conformance.topic}")
    void listen(Message<?> message) {
      handle(message, work);
    }
  }

  @EnableAutoConfiguration
  static class Functions {
    @Bean
    Consumer<Message<?>> audit(Work work) {
      return message -> handle(message, work);
    }

    @Bean
    Function<Message<?>, String> bill(Work work) {
      return message -> handle(message, work);
    }
  }
}
