package offsetlab.cluster;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import offsetlab.Answers;
import offsetlab.Await;
import offsetlab.Command;
import offsetlab.Failure;
import offsetlab.Unplayable;
import offsetlab.Verbs;
import offsetlab.kafka.Errors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** A script's producers on the cluster, where a send can wait through many commands for its answer. */
final class Producers {
  /** From noticing a lost connection to a request on a new one, with room to spare. */
  private static final int TURNS_TO_RECONNECT = 8;

  /** One {@code produce}: a thread of the application that sends a record and waits, and so on. */
  private static final class Run {
    final ProducerProcess process;
    final String by;
    final Deque<ProducerRecord<String, String>> records = new ArrayDeque<>();
    Future<RecordMetadata> answer;
    long expiry;

    Run(ProducerProcess process, String by) {
      this.process = process;
      this.by = by;
    }
  }

  private record Send(String value, Future<RecordMetadata> answer) {}

  private final Cluster cluster;
  private final Topics topics;
  private final Replication replication;
  private final String prefix;
  private final Map<String, Map<String, String>> specs = new HashMap<>();

  /** The plain producer's name is null. */
  private final Map<String, ProducerProcess> running = new LinkedHashMap<>();

  private final List<Run> runs = new ArrayList<>();
  /** By the name of the producer, or for the plain one by that of the topic. */
  private final Map<String, List<Send>> sends = new LinkedHashMap<>();

  private final Set<Future<RecordMetadata>> acked = new HashSet<>();
  private Failure failure;

  Producers(Cluster cluster, Topics topics, Replication replication, String prefix) {
    this.cluster = cluster;
    this.topics = topics;
    this.replication = replication;
    this.prefix = prefix;
  }

  void register(Verbs verbs) {
    verbs.on("producer", this::start);
    verbs.on("restart", specs::containsKey, this::start);
    verbs.on("produce", this::produce);
    verbs.on("crash", running::containsKey, command -> crash(running.remove(command.name())));
    verbs.on("begin", running::containsKey, this::begin);
    verbs.on("commit", running::containsKey, command -> end(command, true));
    verbs.on("abort", running::containsKey, command -> end(command, false));
  }

  private void start(Command command) throws Exception {
    Map<String, String> spec = specs.computeIfAbsent(command.name(), name -> new HashMap<>());
    spec.putAll(command.settings());
    if (spec.containsKey("client")) {
      throw new Unplayable("only the Java producer runs on the cluster");
    }
    Map<String, String> settings = new HashMap<>(spec);
    settings.computeIfPresent("transactional.id", (key, id) -> prefix + id);
    Errors.asOutcome(() -> running.put(command.name(), new ProducerProcess(cluster, settings)));
    if (spec.containsKey("transactional.id")) {
      ProducerProcess process = running.get(command.name());
      process.call(Producers.callable(process.producer::initTransactions));
    }
  }

  private static java.util.concurrent.Callable<Object> callable(Runnable call) {
    return java.util.concurrent.Executors.callable(call);
  }

  private void begin(Command command) throws Exception {
    if (topics.partitions().stream().map(topics::log).anyMatch(log -> log == null || log.lastStableOffset() < log.logEndOffset())) {
      throw new Unplayable("a transaction may have to wait for another's marker, which is retried by the wall clock");
    }
    Errors.asOutcome(running.get(command.name()).producer::beginTransaction);
  }

  /** The call returns before its markers are written. */
  private void end(Command command, boolean commit) throws Exception {
    ProducerProcess process = running.get(command.name());
    boolean takesMarkers = topics.partitions().stream().allMatch(at -> topics.log(at) != null && !cluster.leader(at).partition(at).isUnderMinIsr());
    if (!runs.isEmpty() || !takesMarkers) {
      throw new Unplayable("the end of this transaction would be retried by the wall clock");
    }
    Errors.asOutcome(() -> process.call(callable(commit ? process.producer::commitTransaction : process.producer::abortTransaction)));
    var coordinator = cluster.nodes.get(Cluster.COORDINATOR).server.transactionCoordinator();
    long id = coordinator.handleDescribeTransactions(prefix + specs.get(command.name()).get("transactional.id")).producerId();
    for (TopicPartition at : topics.partitions()) {
      Await.until(() -> topics.log(at).activeProducers().stream().noneMatch(each -> each.producerId() == id && each.currentTxnStartOffset() >= 0));
    }
  }

  private void produce(Command command) throws Exception {
    String by = command.text("by");
    Integer partition = command.has("partition") ? command.field("partition").asInt() : null;
    if (partition == null && !command.has("key") && topics.partitions(command.name()).size() > 1) {
      throw new Unplayable("on the cluster, a record needs a key or a partition");
    }
    var run = new Run(running.computeIfAbsent(by, plain -> new ProducerProcess(cluster, Map.of())), by == null ? command.name() : by);
    String topic = topics.realName(command.name());
    for (String value : command.texts("values")) {
      var record = new ProducerRecord<>(topic, partition, command.text("key"), value);
      command.field("headers").forEach(header -> record.headers().add(header.get(0).asText(), org.apache.kafka.common.utils.Utils.utf8(header.get(1).asText())));
      run.records.add(record);
    }
    Errors.asOutcome(() -> sendNext(run));
    runs.add(run);
  }

  private void sendNext(Run run) throws Exception {
    run.process.learn(run.records.element().topic());
    run.answer = run.process.producer.send(run.records.element());
    sends.computeIfAbsent(run.by, name -> new ArrayList<>()).add(new Send(run.records.element().value(), run.answer));
    run.expiry = cluster.time.milliseconds() + run.process.deliveryTimeout();
  }

  /** Lets the producers, one after the other, and the followers act until none of them gets further. */
  void settle() throws Exception {
    replication.settle();
    Object before;
    do {
      before = progress();
      for (ProducerProcess process : running.values()) {
        for (int quiet = 0; quiet < TURNS_TO_RECONNECT && hasWork(process); quiet++) {
          Object beforeTurn = progress();
          turn(process);
          quiet = beforeTurn.equals(progress()) ? quiet : 0;
        }
      }
    } while (!before.equals(progress()));
  }

  private boolean hasWork(ProducerProcess process) {
    return runs.stream().anyMatch(run -> run.process == process) || process.loop.nextTimeout() < Long.MAX_VALUE;
  }

  private void turn(ProducerProcess process) throws Exception {
    for (Run run : runs) {
      run.process.learn(run.records.element().topic());
    }
    process.loop.turn();
    replication.settle();
    process.loop.pollOnly();
    for (Run run : List.copyOf(runs)) {
      if (run.answer.isDone()) {
        takeAnswer(run);
      }
    }
  }

  private void takeAnswer(Run run) throws Exception {
    try {
      Errors.asOutcome(run.answer::get);
      run.records.remove();
      acked.add(run.answer);
    } catch (Failure failed) {
      failure = failed;
      run.records.clear();
    }
    if (run.records.isEmpty()) {
      runs.remove(run);
    } else {
      sendNext(run);
    }
  }

  private Object progress() {
    return List.of(runs.stream().map(run -> run.answer).toList(), running.values().stream().map(ProducerProcess::attempts).toList());
  }

  /** Throws the last error that a send has met since this was last called. */
  void reportFailure() {
    Failure last = failure;
    failure = null;
    if (last != null) {
      throw last;
    }
  }

  long nextDeadline() {
    long expiry = runs.stream().mapToLong(run -> run.expiry).min().orElse(Long.MAX_VALUE);
    return running.values().stream().mapToLong(process -> process.nextDeadline(topics.partitions())).reduce(expiry, Math::min);
  }

  void observe(Answers answers) {
    sends.forEach(
        (name, all) -> answers.list(all.stream().filter(send -> acked.contains(send.answer())).map(Send::value).toList(), "acked", name));
  }

  private void crash(ProducerProcess process) {
    runs.removeIf(run -> run.process == process);
    process.crash();
  }

  void end() {
    running.values().forEach(this::crash);
  }
}
