package offsetlab.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import offsetlab.Command;

/** What outlives a consumer's process. Each start adds its settings to those of the earlier ones. */
public record ConsumerSpec(String group, List<String> topics, Map<String, String> settings) {
  public static ConsumerSpec of(Command command) {
    return new ConsumerSpec(command.text("group"), command.texts("topics"), new HashMap<>());
  }
}
