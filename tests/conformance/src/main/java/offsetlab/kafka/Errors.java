package offsetlab.kafka;

import java.util.concurrent.ExecutionException;
import offsetlab.Failure;
import org.apache.kafka.common.KafkaException;

/** Turns what a Kafka client throws into the outcome of a step. */
public final class Errors {
  public interface Call {
    void run() throws Exception;
  }

  private Errors() {}

  public static void asOutcome(Call call) throws Exception {
    try {
      call.run();
    } catch (ExecutionException wrapper) {
      throw new Failure(wrapper.getCause().getClass().getSimpleName());
    } catch (KafkaException | IllegalStateException thrown) {
      throw new Failure(thrown.getClass().getSimpleName());
    }
  }
}
