package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import offsetlab.Answers;
import offsetlab.Await;
import offsetlab.Command;
import offsetlab.Verbs;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** A script's topics: creating, altering and cleaning them, and what their logs hold. */
final class Topics {
  private record Topic(String realName, int partitions) {}

  private static final int LONGEST_HEX = 160;

  private final Broker broker;
  private final Transactions transactions;
  private final String prefix;
  private final Map<String, Topic> topics = new TreeMap<>();
  private final Map<String, String> scriptNames = new HashMap<>();
  private final Segments segments = new Segments();

  Topics(Broker broker, Transactions transactions, String prefix) {
    this.transactions = transactions;
    this.broker = broker;
    this.prefix = prefix;
  }

  void register(Verbs verbs) {
    verbs.on("topic", this::create);
    verbs.on("alter-topic", this::alter);
    verbs.on("add-partitions", this::addPartitions);
    verbs.on("delete-records", this::deleteRecords);
    verbs.on("clean", this::clean);
  }

  String realName(String name) {
    return topics.get(name).realName();
  }

  String scriptName(String realName) {
    return scriptNames.get(realName);
  }

  /** Scripts allow any name and Kafka does not. Hex digits keep the order, by which assignors go. */
  private String legalName(String name) {
    String hex = HexFormat.of().formatHex(Utils.utf8(name));
    return prefix + hex.substring(0, Math.min(hex.length(), LONGEST_HEX)) + "-" + topics.size();
  }

  TopicPartition partition(JsonNode at) {
    return new TopicPartition(realName(at.get("topic").asText()), at.get("partition").asInt());
  }

  Answers.Partition inScript(TopicPartition partition) {
    return new Answers.Partition(scriptName(partition.topic()), partition.partition());
  }

  List<TopicPartition> partitions(String name) {
    Topic topic = topics.get(name);
    return IntStream.range(0, topic.partitions())
        .mapToObj(number -> new TopicPartition(topic.realName(), number))
        .toList();
  }

  /** By the topic's name in the script, then by number. */
  List<TopicPartition> partitions() {
    return topics.keySet().stream().flatMap(name -> partitions(name).stream()).toList();
  }

  UnifiedLog log(TopicPartition partition) {
    return broker.server.logManager().getLog(partition, false).get();
  }

  private void create(Command command) throws Exception {
    var topic = new Topic(legalName(command.name()), command.field("partitions").asInt());
    Map<String, String> settings = settings(command);
    var replicas = Optional.ofNullable(settings.remove("replication.factor")).map(Short::valueOf);
    var request = new NewTopic(topic.realName(), Optional.of(topic.partitions()), replicas).configs(settings);
    Errors.asOutcome(() -> broker.admin.createTopics(List.of(request)).all().get());
    scriptNames.put(topic.realName(), command.name());
    open(command.name(), topic, 0);
  }

  private void addPartitions(Command command) throws Exception {
    Topic before = topics.get(command.name());
    var after = new Topic(before.realName(), command.field("total").asInt());
    var request = Map.of(after.realName(), NewPartitions.increaseTo(after.partitions()));
    Errors.asOutcome(() -> broker.admin.createPartitions(request).all().get());
    open(command.name(), after, before.partitions());
  }

  /** Waits for the partitions from {@code first} on, and takes them out of the broker's own rounds. */
  private void open(String name, Topic topic, int first) throws Exception {
    topics.put(name, topic);
    for (TopicPartition partition : partitions(name).subList(first, topic.partitions())) {
      Await.until(
          () -> broker.server.replicaManager().onlinePartition(partition).exists(p -> p.isLeader()));
      Chores.hold(broker.server, partition);
    }
  }

  private void alter(Command command) throws Exception {
    Map<String, String> settings = settings(command);
    List<AlterConfigOp> changes = new ArrayList<>();
    settings.forEach(
        (name, value) ->
            changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, realName(command.name()));
    Errors.asOutcome(() -> broker.admin.incrementalAlterConfigs(Map.of(topic, changes)).all().get());
    for (TopicPartition partition : partitions(command.name())) {
      Await.until(
          () -> log(partition).config().originals().entrySet().containsAll(settings.entrySet()));
    }
  }

  private Map<String, String> settings(Command command) {
    Map<String, String> settings = command.settings();
    transactions.limitBatches(settings.get("segment.bytes"));
    transactions.limitBatches(settings.get("max.message.bytes"));
    // The public setting has a minimum of 1 MiB. This one overrides it and has none.
    String segmentBytes = settings.remove("segment.bytes");
    if (segmentBytes != null) {
      settings.put("internal.segment.bytes", segmentBytes);
    }
    return settings;
  }

  private void deleteRecords(Command command) throws Exception {
    var before = RecordsToDelete.beforeOffset(command.field("before").asLong());
    var request = Map.of(partition(command.field("at")), before);
    Errors.asOutcome(() -> broker.admin.deleteRecords(request).all().get());
  }

  private void clean(Command command) {
    for (TopicPartition partition : partitions(command.name())) {
      Chores.retain(broker.server, partition);
      Chores.compact(broker.server, partition);
    }
  }

  /** Must follow every append, before the clock moves. */
  void dateFiles() throws Exception {
    for (TopicPartition partition : partitions()) {
      segments.date(log(partition));
    }
  }

  void observe(Answers answers) throws Exception {
    var starts = listOffsets(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    var ends = listOffsets(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    var stables = listOffsets(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    for (TopicPartition partition : partitions()) {
      long start = starts.partitionResult(partition).get().offset();
      var name = inScript(partition);
      answers.list(Segments.read(log(partition), start), "log", name);
      answers.one(start, "start", name);
      answers.one(ends.partitionResult(partition).get().offset(), "end", name);
      answers.one(stables.partitionResult(partition).get().offset(), "lso", name);
    }
  }

  private ListOffsetsResult listOffsets(OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions().forEach(partition -> request.put(partition, spec));
    return broker.admin.listOffsets(request, new ListOffsetsOptions(isolation));
  }

  void end() throws Exception {
    List<TopicPartition> partitions = partitions();
    partitions.forEach(partition -> Chores.release(broker.server, partition));
    broker.admin.deleteTopics(scriptNames.keySet()).all().get();
    for (TopicPartition partition : partitions) {
      Await.until(() -> broker.server.logManager().getLog(partition, false).isEmpty());
    }
  }
}
