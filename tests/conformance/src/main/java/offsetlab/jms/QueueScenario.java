package offsetlab.jms;

import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Effects;
import offsetlab.Failure;
import offsetlab.Scenario;
import offsetlab.Unplayable;
import offsetlab.Verbs;
import org.apache.activemq.artemis.core.server.Queue;

/** The queue side of one script, played on Artemis through JMS. */
public final class QueueScenario implements Scenario {
  private static final String NO_MESSAGE = "2033";

  private record Place(Queue real, MqOnly mqOnly, Effects effects) {
    String name() {
      return real.getName().toString();
    }

    /** Artemis goes on counting a message until its receive is committed. */
    long depth() {
      // A message that has arrived is counted only once the queue's own executor has filed it.
      return CompletableFuture.supplyAsync(
              () -> real.getMessageCount() - real.getDeliveringCount(), real.getExecutor())
          .join();
    }
  }

  private record Seen(String id, String value, int backoutCount, Place place) {}

  private static final class App {
    final Program program;
    Seen last;
    Seen inHand;
    boolean hasOpenWork;

    App(Program program) {
      this.program = program;
    }
  }

  private final Artemis artemis;
  private final String prefix;
  private final Map<String, Place> queues = new LinkedHashMap<>();
  private final Set<String> known = new HashSet<>();
  private final Map<String, App> apps = new LinkedHashMap<>();

  public QueueScenario(Artemis artemis, String prefix) {
    this.artemis = artemis;
    this.prefix = prefix;
  }

  @Override
  public void register(Verbs verbs) {
    verbs.on("queue", this::create);
    verbs.on("alter-queue", this::alter);
    verbs.on("connection", this::connect);
    verbs.on("restart", known::contains, this::connect);
    verbs.on("put", this::put);
    verbs.on("get", this::get);
    verbs.on("browse", this::browse);
    verbs.on("process", apps::containsKey, this::process);
    verbs.on("commit", apps::containsKey, this::commit);
    verbs.on("rollback", command -> backOut(command.name()).unitOfWork.rollback());
    verbs.on("crash", apps::containsKey, this::crash);
    verbs.on("close", apps::containsKey, this::close);
  }

  private void create(Command command) throws Exception {
    Queue real = artemis.createQueue(prefix + queues.size());
    queues.put(command.name(), new Place(real, new MqOnly(), new Effects()));
    alter(command);
  }

  private void alter(Command command) {
    queues.get(command.name()).mqOnly().settings.putAll(command.settings());
  }

  private void connect(Command command) throws JMSException {
    known.add(command.name());
    apps.put(command.name(), new App(new Program(artemis)));
  }

  private void put(Command command) throws JMSException {
    Place place = queues.get(command.name());
    App app = apps.get(command.text("by"));
    Program program = app == null ? new Program(artemis) : app.program;
    for (String value : command.texts("values")) {
      place.mqOnly().put(command.text("by"), place.depth());
      program.put(place.name(), value, app != null);
    }
    if (app == null) {
      program.close();
    } else {
      app.hasOpenWork = true;
    }
  }

  private void get(Command command) throws JMSException {
    App app = apps.get(command.name());
    Place place = readable(command);
    boolean syncpoint = command.field("syncpoint").asBoolean();
    app.last = seen(app.program.get(place.name(), syncpoint), place, 1);
    app.inHand = app.last;
    app.hasOpenWork |= syncpoint;
  }

  private void browse(Command command) throws JMSException {
    App app = apps.get(command.name());
    Place place = readable(command);
    app.last = seen(app.program.browse(place.name(), command.field("first").asBoolean()), place, 0);
  }

  private Place readable(Command command) {
    Place place = queues.get(command.text("queue"));
    place.mqOnly().allow("get");
    return place;
  }

  /** The delivery count includes this delivery, which a browse is not. */
  private static Seen seen(TextMessage message, Place place, int thisDelivery) throws JMSException {
    if (message == null) {
      throw new Failure(NO_MESSAGE);
    }
    int backoutCount = message.getIntProperty("JMSXDeliveryCount") - thisDelivery;
    return new Seen(message.getJMSMessageID(), message.getText(), backoutCount, place);
  }

  private void process(Command command) {
    App app = apps.get(command.name());
    if (app.inHand != null) {
      app.inHand.place().effects().add(app.inHand.id(), app.inHand.value());
      app.inHand = null;
    }
  }

  private void commit(Command command) throws JMSException {
    queues.values().forEach(place -> place.mqOnly().commit(command.name()));
    App app = apps.get(command.name());
    app.hasOpenWork = false;
    app.program.unitOfWork.commit();
  }

  private Program backOut(String name) {
    queues.values().forEach(place -> place.mqOnly().backOut(name));
    apps.get(name).hasOpenWork = false;
    return apps.get(name).program;
  }

  private void crash(Command command) throws Exception {
    backOut(command.name()).crash();
    apps.remove(command.name());
  }

  private void close(Command command) throws JMSException {
    if (apps.get(command.name()).hasOpenWork) {
      throw new Unplayable("MQDISC commits an open unit of work, and JMS close() rolls it back");
    }
    apps.remove(command.name()).program.close();
  }

  @Override
  public void observe(Answers answers) {
    queues.forEach(
        (name, place) -> {
          long depth = place.depth();
          if (place.mqOnly().depthIsComparable()) {
            answers.one(depth, "depth", name);
          }
          place.effects().observe(name, answers);
        });
    apps.forEach(
        (name, app) -> {
          answers.one(app.last == null ? null : app.last.value(), "got", name);
          answers.one(app.last == null ? null : app.last.backoutCount(), "backout-count", name);
        });
  }

  @Override
  public void end() throws Exception {
    for (App app : apps.values()) {
      app.program.close();
    }
  }
}
