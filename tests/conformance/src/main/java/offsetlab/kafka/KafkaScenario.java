package offsetlab.kafka;

import offsetlab.Answers;
import offsetlab.Scenario;
import offsetlab.Verbs;

/** The Kafka side of one script. The prefix keeps its names apart from earlier scripts'. */
public final class KafkaScenario implements Scenario {
  private final Members members = new Members();
  private final Topics topics;
  private final Groups groups;
  private final Transactions transactions;
  private final Consumers consumers;
  private final Producers producers;
  private final Waiting waiting;

  public KafkaScenario(Broker broker, String prefix) {
    // This also drops the timer for offset expiry, which the model does not have.
    broker.groups.timer.close();
    transactions = new Transactions(broker, prefix);
    topics = new Topics(broker, transactions, prefix);
    groups = new Groups(broker, topics, prefix);
    consumers = new Consumers(broker, topics, groups, members);
    producers = new Producers(broker, topics, consumers, transactions);
    waiting = new Waiting(broker, topics, members, transactions);
  }

  @Override
  public void register(Verbs verbs) {
    topics.register(verbs);
    groups.register(verbs);
    consumers.register(verbs);
    producers.register(verbs);
    waiting.register(verbs);
  }

  @Override
  public void observe(Answers answers) throws Exception {
    members.settle();
    transactions.settle();
    topics.dateFiles();
    consumers.observe(answers);
    topics.observe(answers);
    groups.observe(answers);
  }

  @Override
  public void end() throws Exception {
    consumers.end();
    producers.end();
    transactions.end();
    topics.end();
  }
}
