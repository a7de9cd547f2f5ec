package offsetlab.kafka;

import java.time.Instant;

/** Every script begins on one fixed date, while the broker's clock runs on from script to script. */
record ScriptDates(long start) {
  private static final long TIME_ZERO = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

  long inScript(long brokerTime) {
    return brokerTime - start + TIME_ZERO;
  }

  long onBroker(long scriptTime) {
    return scriptTime - TIME_ZERO + start;
  }
}
