package offsetlab.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import offsetlab.Answers;
import offsetlab.Command;
import offsetlab.Unplayable;
import offsetlab.Verbs;
import offsetlab.kafka.AbstractTopics;
import offsetlab.kafka.Errors;
import offsetlab.kafka.Segments;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** A script's topics on the cluster: elections, and what each replica holds. */
final class Topics extends AbstractTopics {
  /** Logs here keep to the wall clock. */
  private static final Set<String> TIMED = Set.of("cleanup.policy", "retention.ms", "segment.ms");

  private final Cluster cluster;
  private final String prefix;

  Topics(Cluster cluster, String prefix) {
    super(cluster.admin);
    this.cluster = cluster;
    this.prefix = prefix;
  }

  @Override
  public void register(Verbs verbs) {
    super.register(verbs);
    verbs.on("elect", this::elect);
  }

  @Override
  protected String newRealName(String name, int index) {
    return prefix + index;
  }

  @Override
  protected void requirePlayable(Map<String, String> settings) {
    if (settings.keySet().stream().anyMatch(TIMED::contains)) {
      throw new Unplayable("the cluster runs neither compaction nor retention by time");
    }
  }

  /** The leader's log, or null if no leader runs. */
  UnifiedLog log(TopicPartition at) {
    Node leader = cluster.leader(at);
    return leader == null ? null : leader.partition(at).localLogOrException();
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
    for (String name : realNames()) {
      cluster.controllerTasks.forgetEligibleReplicas(name);
    }
    cluster.admin.deleteTopics(realNames()).all().get();
  }
}
