package offsetlab.kafka;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import kafka.coordinator.transaction.TransactionCoordinator;
import offsetlab.Await;
import offsetlab.Unplayable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.coordinator.transaction.TransactionMetadata;
import org.apache.kafka.coordinator.transaction.TransactionState;
import scala.runtime.BoxedUnit;

/** The broker's transaction coordinator: when it is at rest, and its sweep for time-outs. */
final class Transactions {
  private static final Set<TransactionState> ENDING =
      Set.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT, TransactionState.PREPARE_EPOCH_FENCE);

  /** The broker takes it as a transaction time-out, so it has to be within that limit. */
  static final int FENCE_TIMEOUT_MS = 900_000;

  private static final int MARKER_BYTES = 78;

  private final Admin admin;
  private final TransactionCoordinator coordinator;
  private final String prefix;
  private final Set<String> ids = new HashSet<>();
  private boolean markersFit = true;

  Transactions(Broker broker, String prefix) {
    this.coordinator = broker.server.transactionCoordinator();
    this.admin = broker.admin;
    this.prefix = prefix;
  }

  String realId(String id) {
    requireRoomForMarkers(true);
    ids.add(prefix + id);
    return prefix + id;
  }

  /** Notes a size that a topic's batches may not exceed. */
  void limitBatches(String bytesOrNull) {
    markersFit &= bytesOrNull == null || Long.parseLong(bytesOrNull) >= MARKER_BYTES;
    requireRoomForMarkers(!ids.isEmpty());
  }

  private void requireRoomForMarkers(boolean needed) {
    if (needed && !markersFit) {
      throw new Unplayable("a transaction never ends on a topic that has no room for its marker");
    }
  }

  /** A commit or abort returns before its markers are written. */
  void settle() throws Exception {
    Await.until(() -> !any(txn -> txn.pendingTransitionInProgress() || ENDING.contains(txn.state())));
  }

  boolean anyOpen() {
    return any(txn -> txn.state() == TransactionState.ONGOING);
  }

  void sweep() throws Exception {
    coordinator.abortTimedOutTransactions(txn -> (error, producerId, epoch) -> BoxedUnit.UNIT);
    settle();
  }

  /** A transaction left open would be swept in a later script, which does not wait for its markers. */
  void end() throws Exception {
    if (anyOpen()) {
      admin.fenceProducers(ids, new FenceProducersOptions().timeoutMs(FENCE_TIMEOUT_MS)).all().get();
      settle();
    }
  }

  private boolean any(Predicate<TransactionMetadata> test) {
    for (String id : ids) {
      var known = coordinator.transactionManager().getTransactionState(id).toOption().get();
      if (known.isDefined()) {
        TransactionMetadata txn = known.get().transactionMetadata();
        if (txn.inLock(() -> test.test(txn))) {
          return true;
        }
      }
    }
    return false;
  }
}
