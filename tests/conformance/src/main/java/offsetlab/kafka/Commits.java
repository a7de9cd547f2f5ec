package offsetlab.kafka;

import offsetlab.Verbs;

final class Commits implements Part {
  Commits(Broker broker, Topics topics, Groups groups, Consumers consumers, Members members) {}

  @Override
  public void register(Verbs verbs) {}
}
