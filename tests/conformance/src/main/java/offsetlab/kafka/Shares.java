package offsetlab.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Answers;
import offsetlab.Await;
import offsetlab.Command;
import offsetlab.Verbs;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.internals.events.ApplicationEvent;

/** A script's share consumers. */
final class Shares implements Part {
  private static final String NEVER = Integer.toString(Integer.MAX_VALUE);

  static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "share.coordinator.state.topic.replication.factor", "1",
          "share.coordinator.state.topic.min.isr", "1",
          "share.coordinator.state.topic.num.partitions", "1",
          "share.coordinator.append.linger.ms", "0",
          "share.coordinator.write.timeout.ms", NEVER,
          "share.coordinator.state.topic.prune.interval.ms", NEVER,
          "share.coordinator.cold.partition.snapshot.interval.ms", NEVER,
          "group.share.assignment.interval.ms", "0",
          "group.share.assignors", ShareAssignor.class.getName());

  /** What outlives a crash. */
  private record Spec(String group, String topic, Map<String, String> settings) {}

  private final Broker broker;
  private final Topics topics;
  private final ShareGroups groups;
  private final Map<String, Spec> specs = new HashMap<>();
  private final Map<String, ShareApp> apps = new LinkedHashMap<>();
  private final Map<String, String> memberNames = new HashMap<>();

  /** Null until the script has a share consumer. */
  private ShareLeader leader;

  /** Whether time has passed or a member has left since all members' last heartbeats. */
  private boolean owesBeats;

  Shares(Broker broker, Topics topics, String prefix) {
    this.broker = broker;
    this.topics = topics;
    groups = new ShareGroups(broker, topics, prefix);
  }

  @Override
  public void register(Verbs verbs) {
    verbs.on("share-group", groups::configure);
    verbs.on("share-consumer", this::create);
    verbs.on("poll", apps::containsKey, this::poll);
    verbs.on("process", apps::containsKey, this::process);
    verbs.on("share-acknowledge", command -> Errors.asOutcome(() -> apps.get(command.name()).acknowledge(command)));
    verbs.on("commit", apps::containsKey, this::commit);
    verbs.on("crash", apps::containsKey, command -> apps.remove(command.name()).process.crash());
    verbs.on("close", apps::containsKey, this::close);
    verbs.on("restart", specs::containsKey, this::start);
  }

  private void create(Command command) throws Exception {
    leader = ShareLeader.of(broker.server);
    specs.put(command.name(), new Spec(command.text("group"), command.text("topic"), new HashMap<>()));
    start(command);
  }

  private void start(Command command) throws Exception {
    Spec spec = specs.get(command.name());
    spec.settings().putAll(command.settings());
    Map<String, Object> settings = broker.clientSettings();
    settings.putAll(spec.settings());
    settings.put("group.id", groups.realName(spec.group()));
    settings.put("fetch.max.wait.ms", "0");
    settings.put("fetch.min.bytes", "0");
    // The count puts a dead namesake first.
    settings.put("client.id", "%s %06d".formatted(command.name(), memberNames.size()));
    Errors.asOutcome(
        () -> {
          var process = new ShareProcess(leader, settings, topics.realName(spec.topic()));
          memberNames.put(process.memberId, command.name());
          apps.put(command.name(), new ShareApp(process));
        });
  }

  /** Real polls, repeated until one returns records or a fetch changes nothing on the broker. */
  private void poll(Command command) throws Exception {
    ShareApp app = apps.get(command.name());
    ShareProcess process = app.process;
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    Object before = null;
    for (int round = 0; records.isEmpty(); round++) {
      List<ApplicationEvent> fetches = new ArrayList<>();
      Errors.asOutcome(() -> records.addAll(process.pollOnce(fetches)));
      join(process, specs.get(command.name()));
      Object now = leader.loaded(process.group);
      // The first round may have been spent on renewals, which fetch nothing.
      if (records.isEmpty() && round > 1 && now.equals(before)) {
        break;
      }
      before = now;
      process.send(fetches, topics.partitions(specs.get(command.name()).topic()).size());
    }
    app.take(records);
    process.reportRefusals();
  }

  /** Heartbeats go on until the coordinator has set up every partition and dealt them out. */
  private void join(ShareProcess process, Spec spec) throws Exception {
    boolean wasMember = process.isMember();
    process.settle();
    groups.noteJoin(spec.group());
    Long partitions = (long) topics.partitions(spec.topic()).size();
    if (!wasMember || !partitions.equals(ShareAssignor.READY.get(process.memberId))) {
      Await.until(
          () -> {
            process.beat();
            return partitions.equals(ShareAssignor.READY.get(process.memberId));
          });
      beatAll();
    }
  }

  private void process(Command command) {
    apps.get(command.name()).process(command, groups.effects(specs.get(command.name()).group()));
  }

  private void commit(Command command) throws Exception {
    ShareProcess process = apps.get(command.name()).process;
    process.commit();
    process.reportRefusals();
  }

  private void close(Command command) throws Exception {
    ShareProcess process = apps.remove(command.name()).process;
    process.close();
    owesBeats = true;
    process.reportRefusals();
  }

  private void beatAll() throws Exception {
    for (ShareApp app : apps.values()) {
      app.process.beat();
    }
  }

  @Override
  public long nextDeadline() {
    long locks = leader == null ? Long.MAX_VALUE : leader.locks.nextDeadline();
    return apps.values().stream().mapToLong(app -> app.process.nextDeadline()).reduce(locks, Math::min);
  }

  @Override
  public void tick() throws Exception {
    owesBeats = true;
    for (ShareApp app : apps.values()) {
      if (app.process.nextDeadline() <= Clock.now()) {
        app.process.beat();
      }
    }
    while (leader != null && leader.locks.fireNext()) {
      leader.writes.settle();
    }
  }

  @Override
  public void settle() throws Exception {
    for (var app : apps.entrySet()) {
      // A member learns of added partitions by heartbeat.
      if (app.getValue().process.isMember()) {
        join(app.getValue().process, specs.get(app.getKey()));
      }
    }
    if (owesBeats) {
      beatAll();
      owesBeats = false;
    }
  }

  @Override
  public void observe(Answers answers) throws Exception {
    for (var entry : apps.entrySet()) {
      ShareApp app = entry.getValue();
      answers.list(app.polled.stream().map(ConsumerRecord::value).toList(), "polled", entry.getKey());
      var counts = app.polled.stream().map(record -> record.deliveryCount().orElseThrow());
      answers.list(counts.toList(), "delivery-count", entry.getKey());
      answers.list(groups.assigned(app.process), "assigned", entry.getKey());
    }
    groups.observe(answers, memberNames::get);
  }

  @Override
  public void end() throws Exception {
    for (ShareApp app : apps.values()) {
      app.process.crash();
    }
    if (leader != null) {
      leader.locks.close();
    }
  }
}
