package org.apache.kafka.tools.consumer.group;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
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
    this.describer = service(List.of("--describe", "--all-groups"));
  }

  public Map<TopicPartition, Row> describe(String group) throws Exception {
    Map<TopicPartition, Row> rows = new HashMap<>();
    for (var row : describer.collectGroupOffsets(group).getValue().orElse(List.of())) {
      var partition = new TopicPartition(row.topic().orElseThrow(), row.partition().orElseThrow());
      rows.put(partition, new Row(row.offset(), row.lag()));
    }
    return rows;
  }

  /** The NEW-OFFSET column. If the tool declines, it is empty and the reason is on standard output. */
  public Map<TopicPartition, OffsetAndMetadata> reset(String group, List<String> options) {
    var arguments = Stream.concat(Stream.of("--reset-offsets", "--group", group), options.stream());
    return service(arguments.toList()).resetOffsets().get(group);
  }

  private ConsumerGroupService service(List<String> arguments) {
    return new ConsumerGroupService(options(arguments), Map.of()) {
      @Override
      protected Admin createAdminClient(Map<String, String> overrides) {
        return admin;
      }
    };
  }

  static ConsumerGroupCommandOptions options(List<String> arguments) {
    // The option is required, but the shared admin client is used in its place.
    var all = Stream.concat(Stream.of("--bootstrap-server", "localhost:0"), arguments.stream());
    return ConsumerGroupCommandOptions.fromArgs(all.toArray(String[]::new));
  }
}
