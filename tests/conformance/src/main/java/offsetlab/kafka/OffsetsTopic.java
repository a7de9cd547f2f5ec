package offsetlab.kafka;

import offsetlab.Verbs;

final class OffsetsTopic implements Part {
  OffsetsTopic(Broker broker, Topics topics, Groups groups) {}

  @Override
  public void register(Verbs verbs) {}
}
