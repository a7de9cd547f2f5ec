package offsetlab.cluster;

/** Holds a thread of Kafka's at one point in its loop, and lets it go round once at a time. */
final class Turnstile {
  private boolean waiting;
  private boolean admitted;
  private boolean busy;
  private boolean removed;

  /** For the held thread. False once the turnstile has been removed. */
  synchronized boolean pass() throws InterruptedException {
    finish();
    waiting = true;
    while (!admitted && !removed) {
      wait();
    }
    waiting = false;
    admitted = false;
    return !removed;
  }

  /** For the held thread: the work of its turn is done. */
  synchronized void finish() {
    busy = false;
    notifyAll();
  }

  /** Gives the thread a turn if it is waiting for one, and returns when that is over. */
  synchronized void turn() throws InterruptedException {
    if (!waiting) {
      return;
    }
    admitted = true;
    busy = true;
    notifyAll();
    while (busy && !removed) {
      wait();
    }
  }

  synchronized boolean isWaiting() {
    return waiting;
  }

  synchronized void remove() {
    removed = true;
    notifyAll();
  }
}
