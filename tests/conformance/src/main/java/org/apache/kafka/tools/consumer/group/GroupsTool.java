package org.apache.kafka.tools.consumer.group;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand.ConsumerGroupService;

/** {@code kafka-consumer-groups.sh}, called from its own package to get rows rather than text. */
public final class GroupsTool {
  /** The CURRENT-OFFSET and LAG columns of one row. */
  public record Row(Optional<Long> committed, Optional<Long> lag) {}

  private final Admin admin;
  private final ConsumerGroupService describer;

  public GroupsTool(Admin admin) {
    this.admin = admin;
    this.describer = service("--describe", "--all-groups");
  }

  public Map<TopicPartition, Row> describe(String group) throws Exception {
    Map<TopicPartition, Row> rows = new HashMap<>();
    for (var row : describer.collectGroupOffsets(group).getValue().orElse(List.of())) {
      var partition = new TopicPartition(row.topic().orElseThrow(), row.partition().orElseThrow());
      rows.put(partition, new Row(row.offset(), row.lag()));
    }
    return rows;
  }

  /** Returns false if the tool declines, which it does for a group with members. */
  public boolean reset(String group, String topic, String target) {
    var tool = service("--reset-offsets", "--execute", "--group", group, "--topic", topic, target);
    return !tool.resetOffsets().get(group).isEmpty();
  }

  private ConsumerGroupService service(String... arguments) {
    // The option is required, but the shared admin client is used in its place.
    var all = Stream.concat(Stream.of("--bootstrap-server", "localhost:0"), Stream.of(arguments));
    var options = ConsumerGroupCommandOptions.fromArgs(all.toArray(String[]::new));
    return new ConsumerGroupService(options, Map.of()) {
      @Override
      protected Admin createAdminClient(Map<String, String> overrides) {
        return admin;
      }
    };
  }
}
