package offsetlab.kafka;

import offsetlab.Verbs;

final class Librdkafka implements Part {
  Librdkafka(Broker broker, Topics topics, Groups groups, Transactions transactions) {}

  @Override
  public void register(Verbs verbs) {}
}
