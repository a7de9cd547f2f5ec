package offsetlab.kafka;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.coordinator.group.GroupCoordinatorConfig;
import org.apache.kafka.coordinator.group.GroupCoordinatorService;

/** A coordinator that never runs, and only says where it would keep a group among the usual 50 partitions. */
final class GroupHash {
  private GroupHash() {}

  static GroupCoordinatorService coordinator(GroupCoordinatorConfig config) throws ReflectiveOperationException {
    var constructor = GroupCoordinatorService.class.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    Object[] arguments = new Object[constructor.getParameterCount()];
    arguments[0] = new LogContext();
    arguments[1] = config;
    var coordinator = (GroupCoordinatorService) constructor.newInstance(arguments);
    Internals.set(coordinator, "numPartitions", GroupCoordinatorConfig.OFFSETS_TOPIC_PARTITIONS_DEFAULT);
    Internals.get(coordinator, "isActive", AtomicBoolean.class).set(true);
    return coordinator;
  }
}
