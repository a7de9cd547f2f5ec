package offsetlab.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Unplayable;
import offsetlab.Verbs;
import offsetlab.kafka.Errors;
import offsetlab.kafka.Segments;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** A script's topics on the cluster: creating and altering them, elections, and what each replica holds. */
final class Topics {
  private record Topic(String realName, int partitions) {}

  /** Logs here keep to the wall clock. */
  private static final Set<String> TIMED = Set.of("cleanup.policy", "retention.ms", "segment.ms");

  private final Cluster cluster;
  private final String prefix;
  private final Map<String, Topic> topics = new TreeMap<>();
  private final Map<String, String> scriptNames = new HashMap<>();

  Topics(Cluster cluster, String prefix) {
    this.cluster = cluster;
    this.prefix = prefix;
  }

  void register(Verbs verbs) {
    verbs.on("topic", this::create);
    verbs.on("alter-topic", this::alter);
    verbs.on("add-partitions", this::addPartitions);
    verbs.on("elect", this::elect);
  }

  String realName(String name) {
    return topics.get(name).realName();
  }

  TopicPartition partition(JsonNode at) {
    return new TopicPartition(realName(at.get("topic").asText()), at.get("partition").asInt());
  }

  Answers.Partition inScript(TopicPartition partition) {
    return new Answers.Partition(scriptNames.get(partition.topic()), partition.partition());
  }

  List<TopicPartition> partitions(String name) {
    Topic topic = topics.get(name);
    var numbers = IntStream.range(0, topic.partitions());
    return numbers.mapToObj(number -> new TopicPartition(topic.realName(), number)).toList();
  }

  List<TopicPartition> partitions() {
    return topics.keySet().stream().flatMap(name -> partitions(name).stream()).toList();
  }

  /** The leader's log, or null if no leader runs. */
  UnifiedLog log(TopicPartition at) {
    Node leader = cluster.leader(at);
    return leader == null ? null : leader.partition(at).localLogOrException();
  }

  private void create(Command command) throws Exception {
    var topic = new Topic(prefix + topics.size(), command.field("partitions").asInt());
    Map<String, String> settings = settings(command);
    var replicas = Optional.ofNullable(settings.remove("replication.factor")).map(Short::valueOf);
    var request = new NewTopic(topic.realName(), Optional.of(topic.partitions()), replicas).configs(settings);
    Errors.asOutcome(() -> cluster.admin.createTopics(List.of(request)).all().get());
    topics.put(command.name(), topic);
    scriptNames.put(topic.realName(), command.name());
  }

  private void alter(Command command) throws Exception {
    List<AlterConfigOp> changes = new ArrayList<>();
    for (var setting : settings(command).entrySet()) {
      changes.add(new AlterConfigOp(new ConfigEntry(setting.getKey(), setting.getValue()), AlterConfigOp.OpType.SET));
    }
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, realName(command.name()));
    Errors.asOutcome(() -> cluster.admin.incrementalAlterConfigs(Map.of(topic, changes)).all().get());
  }

  private static Map<String, String> settings(Command command) {
    Map<String, String> settings = command.settings();
    if (settings.keySet().stream().anyMatch(TIMED::contains)) {
      throw new Unplayable("the cluster runs neither compaction nor retention by time");
    }
    // The public setting has a minimum of 1 MiB. This one overrides it and has none.
    String segmentBytes = settings.remove("segment.bytes");
    if (segmentBytes != null) {
      settings.put("internal.segment.bytes", segmentBytes);
    }
    return settings;
  }

  private void addPartitions(Command command) throws Exception {
    var topic = new Topic(realName(command.name()), command.field("total").asInt());
    var request = Map.of(topic.realName(), NewPartitions.increaseTo(topic.partitions()));
    Errors.asOutcome(() -> cluster.admin.createPartitions(request).all().get());
    topics.put(command.name(), topic);
  }

  private void elect(Command command) throws Exception {
    var type = ElectionType.valueOf(command.text("election").toUpperCase(Locale.ROOT));
    Errors.asOutcome(() -> cluster.admin.electLeaders(type, Set.of(partition(command.field("at")))).all().get());
  }

  void observe(Answers answers) {
    for (TopicPartition at : partitions()) {
      var name = inScript(at);
      PartitionRegistration decided = cluster.registration(at);
      answers.one(decided.leader < 0 ? null : decided.leader, "leader", name);
      answers.one(decided.leaderEpoch, "leader-epoch", name);
      answers.list(Arrays.stream(decided.replicas).boxed().toList(), "replicas", name);
      answers.list(Arrays.stream(decided.isr).sorted().boxed().toList(), "isr", name);
      answers.list(Arrays.stream(decided.elr).sorted().boxed().toList(), "elr", name);
      for (int id : decided.replicas) {
        if (cluster.nodes.get(id).isRunning()) {
          answers.list(read(cluster.nodes.get(id).partition(at).localLogOrException()), "replica", name, id);
        }
      }
      UnifiedLog log = log(at);
      if (log != null) {
        answers.list(read(log), "log", name);
        answers.one(log.logStartOffset(), "start", name);
        answers.one(log.highWatermark(), "end", name);
        answers.one(log.lastStableOffset(), "lso", name);
        answers.one(log.logEndOffset(), "leo", name);
      }
    }
  }

  private static List<Object> read(UnifiedLog log) {
    return Segments.read(log, log.logStartOffset());
  }

  void end() throws Exception {
    for (String name : scriptNames.keySet()) {
      cluster.chores.forgetEligibleReplicas(name);
    }
    cluster.admin.deleteTopics(scriptNames.keySet()).all().get();
  }
}
