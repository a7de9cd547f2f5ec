package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offsetlab.Answers;
import offsetlab.Verbs;
import offsetlab.kafka.OffsetRecords.Entry;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.coordinator.common.runtime.CoordinatorRecord;
import org.apache.kafka.coordinator.common.runtime.CoordinatorRuntime;
import org.apache.kafka.coordinator.group.GroupCoordinatorConfig;
import org.apache.kafka.coordinator.group.GroupCoordinatorShard;
import org.apache.kafka.storage.internals.log.CleanerConfig;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** {@code __consumer_offsets}: what it holds, its cleaning, and the coordinator's check for expired offsets. */
final class OffsetsTopic implements Part {
  static final TopicPartition PARTITION = new TopicPartition(Topic.GROUP_METADATA_TOPIC_NAME, 0);

  private static final long CHECK_MS = GroupCoordinatorConfig.OFFSETS_RETENTION_CHECK_INTERVAL_MS_DEFAULT;
  private static final long CLEANER_MS = CleanerConfig.LOG_CLEANER_BACKOFF_MS;

  /** Far below the size at which a full index would roll a segment in the middle of a script. */
  private static final int FRESH_START_BYTES = 1 << 20;

  private final Broker broker;
  private final Groups groups;
  private final UnifiedLog log;
  private final OffsetRecords records;
  private final ToolTexts tools;
  private final long start = Clock.now();
  private boolean rolled;

  /** Otherwise the cleaner would find nothing, and weeks pass much faster without it. */
  private boolean mayBeDirty;

  OffsetsTopic(Broker broker, Topics topics, Groups groups) {
    this.broker = broker;
    this.groups = groups;
    log = topics.log(PARTITION);
    records = new OffsetRecords(log, topics, groups);
    tools = new ToolTexts(topics, groups, this);
  }

  @Override
  public void register(Verbs verbs) {
    verbs.on("roll-offsets", command -> roll());
    verbs.on("clean-offsets", command -> clean());
    tools.register(verbs);
  }

  /** Kafka rolls no empty segment, so a group outside the script commits first, as on any busy cluster. */
  private void roll() throws Exception {
    broker.admin.alterConsumerGroupOffsets("-", Map.of(PARTITION, new OffsetAndMetadata(0))).all().get();
    log.roll();
    rolled = true;
    mayBeDirty = true;
  }

  private void clean() {
    LogTasks.compact(broker.server, PARTITION);
    records.forget();
    mayBeDirty &= log.lastStableOffset() < log.logEndOffset();
  }

  @Override
  public long nextDeadline() {
    long period = mayBeDirty ? CLEANER_MS : CHECK_MS;
    return Clock.now() + period - (Clock.now() - start) % period;
  }

  @Override
  public void tick() throws Exception {
    if ((Clock.now() - start) % CHECK_MS == 0 && !groups.names().isEmpty()) {
      runtime().scheduleWriteOperation("expire", PARTITION, GroupCoordinatorShard::cleanupGroupMetadata).get();
    }
    if ((Clock.now() - start) % CLEANER_MS == 0 && mayBeDirty) {
      clean();
    }
  }

  @SuppressWarnings("unchecked")
  private CoordinatorRuntime<GroupCoordinatorShard, CoordinatorRecord> runtime() {
    return Internals.get(broker.server.groupCoordinator(), "runtime", CoordinatorRuntime.class);
  }

  int partitionOf(String group) {
    return broker.groupHash.partitionFor(group);
  }

  /**
   * What the group's partition would hold. This broker has one in place of 50, so there is no answer
   * once groups that belong apart have shared a marker or a segment.
   */
  Optional<List<Entry>> entries(String group) throws Exception {
    int home = partitionOf(group);
    List<Entry> all = records.all();
    if (groups.names().stream().allMatch(other -> partitionOf(other) == home)) {
      return Optional.of(all);
    }
    if (rolled || all.stream().anyMatch(entry -> entry.marker() != null)) {
      return Optional.empty();
    }
    return Optional.of(all.stream().filter(entry -> partitionOf(entry.group()) == home).toList());
  }

  @Override
  public void observe(Answers answers) throws Exception {
    for (String group : groups.names()) {
      answers.one(partitionOf(group), "offsets-partition", group);
      entries(group).ifPresent(all -> answers.list(all.stream().map(OffsetsTopic::spell).toList(), "offsets-log", group));
    }
    tools.observe(answers);
  }

  private static String spell(Entry entry) {
    if (entry.marker() != null) {
      return "[" + entry.marker() + "-marker]";
    }
    JsonNode offset = entry.json().at("/value/data/offset");
    return "%s:%s/%d:%s"
        .formatted(entry.group(), entry.topic(), entry.partition(), offset.isMissingNode() ? "null" : offset);
  }

  @Override
  public void end() throws Exception {
    if (log.activeSegment().size() > FRESH_START_BYTES) {
      log.roll();
    }
  }
}
