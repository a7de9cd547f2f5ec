package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Failure;
import offsetlab.Verbs;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The application around each of a script's librdkafka consumers. */
final class LibrdkafkaConsumers {
  private static final long BEGINNING = -2;
  private static final long END = -1;

  /** What a crash wipes out. */
  private static final class App {
    final LibrdkafkaMember member;
    final String group;
    final PolledRecords polled = new PolledRecords();
    final Map<TopicPartition, Long> processed = new HashMap<>();
    List<?> failed;

    App(LibrdkafkaMember member, String group) {
      this.member = member;
      this.group = group;
    }
  }

  private final Broker broker;
  private final Topics topics;
  private final Groups groups;
  private final Map<String, App> apps = new LinkedHashMap<>();
  private final Map<String, List<String>> callbacks = new LinkedHashMap<>();

  LibrdkafkaConsumers(Broker broker, Topics topics, Groups groups) {
    this.broker = broker;
    this.topics = topics;
    this.groups = groups;
  }

  void register(Verbs verbs) {
    verbs.on("poll", apps::containsKey, command -> poll(command.name(), 1));
    verbs.on("consume", command -> poll(command.name(), command.field("count").asInt()));
    verbs.on("process", apps::containsKey, this::process);
    verbs.on("store-offsets", command -> call(command, "store", offsets(apps.get(command.name()).processed)));
    verbs.on("commit", apps::containsKey, command -> call(command, "commit", chosen(command), true));
    verbs.on("commit-async", apps::containsKey, command -> call(command, "commit", chosen(command), false));
    verbs.on("retry-commit", apps::containsKey, this::retry);
    verbs.on("seek", apps::containsKey, this::seek);
    verbs.on("crash", apps::containsKey, command -> apps.remove(command.name()).member.process.kill());
    verbs.on("close", apps::containsKey, this::close);
  }

  void start(String name, Command first, Map<String, String> settings) throws Exception {
    settings.put("group.id", groups.realName(first.text("group")));
    List<String> subscription = first.texts("topics").stream().map(topics::realName).toList();
    apps.put(name, new App(new LibrdkafkaMember(broker, settings, subscription), first.text("group")));
    callbacks.putIfAbsent(name, new ArrayList<>());
  }

  private void call(Command command, String method, Object... arguments) throws Exception {
    apps.get(command.name()).member.process.call(method, arguments);
  }

  /** Like any application of librdkafka's, it notes an error and goes on polling. */
  private void poll(String name, int limit) throws Exception {
    App app = apps.get(name);
    app.polled.clear();
    List<String> errors = new ArrayList<>();
    boolean hasRebalanced = false;
    String before;
    JsonNode served;
    do {
      before = app.member.state();
      served = app.member.process.call("serve");
      served.get("errors").forEach(error -> errors.add(error.asText()));
      hasRebalanced |= served.get("rebalanced").asBoolean();
      if (!errors.isEmpty() && !hasRebalanced) {
        noteCallbacks(name, app, app.member.process.call("callbacks"));
        throw new Failure(errors.get(0));
      }
      app.member.polled();
      served.get("revoked").forEach(at -> app.processed.remove(new TopicPartition(at.get(0).asText(), at.get(1).asInt())));
      settle();
    } while (served.get("rebalanced").asBoolean() || !before.equals(app.member.state()));
    broker.groups.keepJoinOrder(app.member.groupId);
    boolean isLate = !errors.isEmpty();
    for (TopicPartition partition : assigned(app).keySet()) {
      // A poll returns one message or one error. A batch can hold both, but ends at an error of the group's.
      int room = isLate || (limit == 1 && !errors.isEmpty()) ? 0 : limit - app.polled.size();
      JsonNode taken = app.member.process.call("fetch", partition.topic(), partition.partition(), room);
      taken.get("errors").forEach(error -> errors.add(error.asText()));
      for (JsonNode record : taken.get("records")) {
        long offset = record.get("offset").asLong();
        String value = record.get("value").textValue();
        app.polled.add(new ConsumerRecord<>(partition.topic(), partition.partition(), offset, null, value));
      }
    }
    noteCallbacks(name, app, app.member.process.call("callbacks"));
    if (!errors.isEmpty()) {
      throw new Failure(errors.get(errors.size() - 1));
    }
  }

  private void noteCallbacks(String name, App app, JsonNode run) {
    for (JsonNode callback : run) {
      callbacks.get(name).add(callback.get("result").asText());
      List<JsonNode> offsets = new ArrayList<>();
      callback.get("failed").forEach(offsets::add);
      app.failed = offsets.isEmpty() ? app.failed : offsets;
    }
  }

  /** In order of topic and partition, each with the client's statistics for it. */
  private Map<TopicPartition, JsonNode> assigned(App app) {
    Map<TopicPartition, JsonNode> ordered = new LinkedHashMap<>();
    for (TopicPartition partition : topics.partitions()) {
      for (JsonNode state : app.member.view.get("partitions")) {
        if (partition.equals(new TopicPartition(state.get("topic").asText(), state.get("partition").asInt()))) {
          ordered.put(partition, state);
        }
      }
    }
    return ordered;
  }

  private void process(Command command) {
    App app = apps.get(command.name());
    for (var record : app.polled.take(command.limit("count"))) {
      var partition = new TopicPartition(record.topic(), record.partition());
      app.processed.put(partition, record.offset() + 1);
      groups.effects(app.group).add(partition + "@" + record.offset(), record.value());
    }
  }

  private static List<?> offsets(Map<TopicPartition, Long> offsets) {
    return offsets.entrySet().stream().map(each -> List.of(each.getKey().topic(), each.getKey().partition(), each.getValue())).toList();
  }

  /** Null stands for the stored offsets. */
  private List<?> chosen(Command command) {
    App app = apps.get(command.name());
    Map<TopicPartition, Long> given = new HashMap<>();
    for (JsonNode pair : command.field("what").path("offsets")) {
      app.member.requireNotParked();
      given.put(topics.partition(pair.get(0)), pair.get(1).asLong());
    }
    return switch (command.field("what").asText()) {
      case "all" -> null;
      case "processed" -> offsets(app.processed);
      default -> offsets(given);
    };
  }

  private void retry(Command command) throws Exception {
    App app = apps.get(command.name());
    if (app.failed != null) {
      app.member.requireNotParked();
      call(command, "commit", app.failed, false);
      app.failed = null;
    }
  }

  private void seek(Command command) throws Exception {
    TopicPartition partition = topics.partition(command.field("at"));
    JsonNode to = command.field("to");
    long offset = to.has("offset") ? to.get("offset").asLong() : to.get("edge").asText().equals("earliest") ? BEGINNING : END;
    call(command, "seek", partition.topic(), partition.partition(), offset);
  }

  private void close(Command command) throws Exception {
    App app = apps.remove(command.name());
    try {
      noteCallbacks(command.name(), app, app.member.close());
    } finally {
      app.member.process.kill();
    }
  }

  /** Rounds of heartbeats, until one changes nothing. */
  void settle() throws Exception {
    boolean still = false;
    while (!still) {
      still = true;
      for (LibrdkafkaMember member : members()) {
        still &= member.settle();
      }
    }
  }

  List<LibrdkafkaMember> members() {
    return apps.values().stream().map(app -> app.member).toList();
  }

  void observe(Answers answers) {
    callbacks.forEach((name, results) -> answers.list(results, "callbacks", name));
    apps.forEach(
        (name, app) -> {
          var assigned = assigned(app);
          answers.list(app.polled.values(), "polled", name);
          answers.list(assigned.keySet().stream().map(topics::inScript).toList(), "assigned", name);
          for (TopicPartition partition : topics.partitions()) {
            JsonNode state = assigned.get(partition);
            answers.one(offset(state, "position"), "position", name, topics.inScript(partition));
            answers.one(offset(state, "stored_offset"), "stored", name, topics.inScript(partition));
          }
        });
  }

  /** librdkafka spells "none" as a negative number. */
  private static Long offset(JsonNode state, String field) {
    return state == null || state.get(field).asLong() < 0 ? null : state.get(field).asLong();
  }
}
