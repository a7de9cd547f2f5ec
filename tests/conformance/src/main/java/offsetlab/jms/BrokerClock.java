package offsetlab.jms;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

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

  /** Fails loudly if a class is already loaded. The neighbour gives access to the package. */
  private static void redirectIn(String javaPackage, String neighbour, String... classes) {
    ClassLoader loader = BrokerClock.class.getClassLoader();
    for (String name : classes) {
      try (InputStream original = loader.getResourceAsStream(javaPackage.replace('.', '/') + "/" + name + ".class")) {
        var writer = new ClassWriter(0);
        new ClassReader(original).accept(new Redirection(writer), 0);
        Class<?> host = Class.forName(javaPackage + "." + neighbour, false, loader);
        MethodHandles.privateLookupIn(host, MethodHandles.lookup()).defineClass(writer.toByteArray());
      } catch (IOException | ReflectiveOperationException failure) {
        throw new LinkageError(name, failure);
      }
    }
  }

  private static final class Redirection extends ClassVisitor {
    Redirection(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String generics, String[] thrown) {
      return new MethodVisitor(api, super.visitMethod(access, method, type, generics, thrown)) {
        @Override
        public void visitMethodInsn(int code, String owner, String name, String descriptor, boolean onInterface) {
          boolean asksTime = owner.equals("java/lang/System") && name.equals("currentTimeMillis");
          String target = asksTime ? Type.getInternalName(BrokerClock.class) : owner;
          super.visitMethodInsn(code, target, name, descriptor, onInterface);
        }
      };
    }
  }
}
