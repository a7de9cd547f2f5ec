package offsetlab.spring;

import static offsetlab.spring.Topics.await;
import static offsetlab.spring.Topics.letters;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import offsetlab.spring.Play.Moment;

/** A consuming application meets its fault, and runs until its commit has passed the last record. */
final class ConsumerPlay {
  private final Play play;
  private final Topics topics;
  private final List<String> handed = new CopyOnWriteArrayList<>();
  private final List<String> worked = new CopyOnWriteArrayList<>();
  private int probes;

  ConsumerPlay(Play play, Topics topics) throws Exception {
    this.play = play;
    this.topics = topics;
    topics.create(play.name(), Map.of());
  }

  /** B always throws, or its output is refused. */
  Play.Outcome fail() throws Exception {
    boolean hasOutput = play.program().equals("function");
    if (hasOutput) {
      topics.create(play.output(), Topics.SMALL_RECORDS);
    }
    finish("A", play.fault().equals("refused-send") ? Topics.LARGE_B : "B", "C");
    if (hasOutput) {
      await("the last output", () -> topics.read(play.output()).contains("C"));
    }
    return outcome(hasOutput ? topics.read(play.output()) : worked, topics.committed(play.name()));
  }

  /** The process is killed in its handler. C arrives while it is down, and D after the restart. */
  Play.Outcome crash() throws Exception {
    try (var child = ChildApplication.start(play, topics.brokers, this::workUntilCrash)) {
      awaitReading(child);
      if (play.moment() != Moment.FIRST_RECORD) {
        leadUpToB();
      }
    }
    String committed = topics.committed(play.name());
    topics.send(play.name(), "C");
    topics.expireMembers();
    finish("D");
    topics.expireMembers();
    return outcome(worked, committed);
  }

  private void leadUpToB() throws Exception {
    topics.send(play.name(), "A");
    // Spring commits between polls, which it cannot do while its handler has B.
    if (play.moment() == Moment.AFTER_WORK) {
      awaitCommit("A");
    }
    topics.send(play.name(), "B");
    await("B to be handed over", () -> handed.contains("B"));
    awaitCommit(play.moment() == Moment.COMMIT_OF_B ? "B" : "A");
  }

  private boolean workUntilCrash(String value) {
    boolean goesOn = !value.equals("B") && play.moment() != Moment.FIRST_RECORD;
    if (goesOn || play.moment() == Moment.AFTER_WORK) {
      worked.add(value);
    }
    handed.add(value);
    return goesOn;
  }

  private boolean work(String value) {
    handed.add(value);
    if (value.equals("B") && play.fault().equals("poison")) {
      throw new IllegalStateException("B always throws");
    }
    return worked.add(value);
  }

  /** Starts the application, and gives it these records. Spring runs in this JVM, which saves seconds. */
  private void finish(String... values) throws Exception {
    try (AutoCloseable application =
        play.program().equals("librdkafka")
            ? ChildApplication.start(play, topics.brokers, this::work)
            : Application.start(play.forSpring(), topics.brokers, batch -> batch.forEach(this::work))) {
      awaitReading(application);
      for (String value : values) {
        topics.send(play.name(), value);
      }
      awaitCommit(values[values.length - 1]);
    }
  }

  /** A consumer that starts at the end skips what comes too early, so probes are sent until a new one arrives. */
  private void awaitReading(AutoCloseable application) throws Exception {
    String probe = Integer.toString(probes++);
    await(
        "the application to read",
        () -> {
          if (application instanceof ChildApplication child && !child.process().isAlive()) {
            throw new IllegalStateException("The application has exited");
          }
          topics.send(play.name(), probe);
          return handed.contains(probe);
        });
  }

  private void awaitCommit(String value) throws Exception {
    await("a commit past " + value, () -> topics.committed(play.name()).contains(value));
  }

  private Play.Outcome outcome(List<String> effects, String committed) throws Exception {
    String accepted = letters(topics.read(play.name()));
    return new Play.Outcome(accepted, letters(handed), letters(effects), topics.deadLetters(play.name()), committed);
  }
}
