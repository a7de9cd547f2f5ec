package offsetlab.jms;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import offsetlab.ClockRedirect;

/**
 * The time of day for expiry and redelivery in both ActiveMQs. Neither has a clock to replace, so
 * the classes concerned are loaded with their calls of {@code System.currentTimeMillis} sent here.
 */
public final class BrokerClock {
  private record Task(long due, Runnable work) {}

  private static final List<Task> TASKS = new ArrayList<>();
  private static volatile long now = System.currentTimeMillis();

  static {
    redirect("api.core", "SimpleString", "Message");
    redirect("jms.client", "ActiveMQMessage", "ActiveMQMessageProducer");
    redirect(
        "core.server.impl",
        "AckReason",
        "RefsOperation",
        "PostOfficeJournalLoader",
        "ScheduledDeliveryHandlerImpl",
        "ScheduledDeliveryHandlerImpl$ScheduledDeliveryRunnable");
    redirectIn("org.apache.activemq.command", "Command", "Message");
    redirectIn("org.apache.activemq", "Closeable", "ActiveMQSession");
  }

  private BrokerClock() {}

  public static long currentTimeMillis() {
    return now;
  }

  /** Stands in for the brokers' and clients' own timers. */
  static synchronized void schedule(Runnable work, long delay) {
    TASKS.add(new Task(now + delay, work));
  }

  static synchronized long nextDue() {
    return TASKS.stream().mapToLong(Task::due).min().orElse(Long.MAX_VALUE);
  }

  /** Tasks of one moment run in the order in which they were scheduled. */
  static void moveTo(long time) {
    now = time;
    while (nextDue() <= time) {
      takeNext().run();
    }
  }

  static synchronized void dropTasks() {
    TASKS.clear();
  }

  private static synchronized Runnable takeNext() {
    Task next = TASKS.stream().min(Comparator.comparingLong(Task::due)).orElseThrow();
    TASKS.remove(next);
    return next.work();
  }

  private static void redirect(String artemisPackage, String neighbour, String... classes) {
    redirectIn("org.apache.activemq.artemis." + artemisPackage, neighbour, classes);
  }

  private static void redirectIn(String javaPackage, String neighbour, String... classes) {
    var redirect = new ClockRedirect(BrokerClock.class, "currentTimeMillis");
    for (String name : classes) {
      try {
        redirect.load(Class.forName(javaPackage + "." + neighbour, false, BrokerClock.class.getClassLoader()), name);
      } catch (IOException | ReflectiveOperationException failure) {
        throw new LinkageError(name, failure);
      }
    }
  }
}
