package offsetlab.kafka;

import offsetlab.Answers;
import offsetlab.Scenario;

/** A piece of the Kafka side of one script, which may have work of its own during {@code wait}. */
interface Part extends Scenario {
  /** Waits until the last command has had its effects here, before anything is observed. */
  default void settle() throws Exception {}

  @Override
  default void observe(Answers answers) throws Exception {}

  @Override
  default void end() throws Exception {}

  /** The next moment at which the clock must stop for this part. */
  default long nextDeadline() {
    return Long.MAX_VALUE;
  }

  /** Called at every stop of the clock. */
  default void tick() throws Exception {}
}
