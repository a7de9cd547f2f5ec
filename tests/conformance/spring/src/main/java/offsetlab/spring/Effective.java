package offsetlab.spring;

import static offsetlab.spring.Application.field;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.integration.kafka.inbound.KafkaMessageDrivenChannelAdapter;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.util.backoff.ExponentialBackOff;

/** The settings that a running application has ended up with, under the names that the command line gives them. */
final class Effective {
  /** By the name of the binding, or else {@code consumer} and {@code producer}. */
  final Map<String, Map<String, String>> clients = new TreeMap<>();

  final Map<String, ConcurrentMessageListenerContainer<?, ?>> containers = new TreeMap<>();

  private final ConsumerThreads threads;

  /** Throws if a client that Spring makes only when it is needed cannot be made. */
  Effective(Application application, Configuration given) {
    threads = application.threads();
    if (given.code().contains("consumer")) {
      var registry = application.context().getBean(KafkaListenerEndpointRegistry.class);
      addContainer("consumer", registry.getListenerContainers().iterator().next());
    }
    if (given.code().contains("producer")) {
      clients.put("producer", producer(application.context().getBean(ProducerFactory.class)));
    }
    application.endpoints().forEach(this::addBinding);
  }

  private void addBinding(String name, Object endpoint) {
    if (endpoint instanceof KafkaProducerMessageHandler<?, ?> handler) {
      clients.put(name, producer(handler.getKafkaTemplate().getProducerFactory()));
      clients.get(name).put("sync", field(handler, "sync").toString());
      return;
    }
    var adapter = (KafkaMessageDrivenChannelAdapter<?, ?>) endpoint;
    Map<String, String> settings = addContainer(name, field(adapter, "messageListenerContainer"));
    // The binder sets a listener for no other purpose.
    Object listener = containers.get(name).getContainerProperties().getConsumerRebalanceListener();
    boolean resets = listener != null && listener.getClass().getEnclosingClass() == KafkaMessageChannelBinder.class;
    settings.put("resets-offsets", String.valueOf(resets));
    if (field(adapter, "retryTemplate") instanceof RetryTemplate template
        && template.getRetryPolicy().getBackOff() instanceof ExponentialBackOff backOff) {
      settings.put("max-attempts", String.valueOf(backOff.getMaxAttempts() + 1));
      settings.put("back-off", String.valueOf(backOff.getInitialInterval()));
      settings.put("back-off.max", String.valueOf(backOff.getMaxInterval()));
      BigDecimal multiplier = BigDecimal.valueOf(backOff.getMultiplier());
      settings.put("back-off.multiplier", multiplier.stripTrailingZeros().toPlainString());
    }
  }

  private Map<String, String> addContainer(String name, Object found) {
    var container = (ConcurrentMessageListenerContainer<?, ?>) found;
    ContainerProperties properties = container.getContainerProperties();
    var factory = (ConsumerFactory<?, ?>) field(container, "consumerFactory");
    Object running = threads.firstOf(container);
    Map<String, String> settings = Clients.consumer(factory.getConfigurationProperties());
    // A name that is made up at each start cannot be recorded.
    if (settings.get("group.id").matches(".*\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*")) {
      settings.remove("group.id");
    }
    settings.put("new-group", String.valueOf(!settings.containsKey("group.id")));
    settings.put("enable.auto.commit", field(running, "autoCommit").toString());
    settings.put("type", field(running, "isBatchListener").equals(true) ? "batch" : "single");
    settings.put("ack-mode", field(running, "ackMode").toString().toLowerCase(Locale.ROOT));
    settings.put("ack-count", String.valueOf(properties.getAckCount()));
    settings.put("ack-time", String.valueOf(properties.getAckTime()));
    settings.put("asyncAcks", String.valueOf(properties.isAsyncAcks()));
    settings.put("poll-timeout", String.valueOf(properties.getPollTimeout()));
    settings.put("concurrency", String.valueOf(container.getConcurrency()));
    var transactions = properties.getKafkaAwareTransactionManager();
    settings.put("transactional", String.valueOf(transactions != null));
    if (transactions != null) {
      producer(transactions.getProducerFactory());
    }
    clients.put(name, settings);
    containers.put(name, container);
    return settings;
  }

  private static Map<String, String> producer(ProducerFactory<?, ?> factory) {
    Map<String, Object> given = new HashMap<>(factory.getConfigurationProperties());
    if (factory.transactionCapable()) {
      given.put("transactional.id", factory.getTransactionIdPrefix() + "0");
    }
    return Clients.producer(given);
  }
}
