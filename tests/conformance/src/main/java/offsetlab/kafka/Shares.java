package offsetlab.kafka;

import java.util.Map;
import offsetlab.Verbs;

final class Shares implements Part {
  static final Map<String, String> BROKER_SETTINGS = Map.of();

  Shares(Broker broker, Topics topics, String prefix) {}

  @Override
  public void register(Verbs verbs) {}
}
