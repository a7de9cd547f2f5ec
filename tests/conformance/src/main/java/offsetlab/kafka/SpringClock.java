package offsetlab.kafka;

import java.io.IOException;
import offsetlab.ClockRedirect;
import org.springframework.kafka.listener.ContainerProperties;

/**
 * The container's loop reads {@code System.currentTimeMillis()} for {@code ackTime} and for the
 * pause after a nack. This loads its class with those calls sent to {@link Clock}, and no other change.
 */
final class SpringClock {
  private static final String LOOP = "KafkaMessageListenerContainer$ListenerConsumer";
  private static boolean installed;

  private SpringClock() {}

  /** Fails if a container has been started before. */
  static void install() throws IOException, IllegalAccessException {
    if (installed) {
      return;
    }
    new ClockRedirect(Clock.class, "now").load(ContainerProperties.class, LOOP);
    installed = true;
  }
}
