package offsetlab.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.placement.ClusterDescriber;
import org.apache.kafka.metadata.placement.PartitionAssignment;
import org.apache.kafka.metadata.placement.PlacementSpec;
import org.apache.kafka.metadata.placement.ReplicaPlacer;
import org.apache.kafka.metadata.placement.TopicAssignment;
import org.apache.kafka.metadata.placement.UsableBroker;

/**
 * Shows the controller's placer only the script's brokers, so that its errors are the real ones.
 * Where it would start at a random broker, this takes them in turn. Like it, it puts fenced ones last.
 */
final class Placement implements ReplicaPlacer {
  private record Some(List<UsableBroker> brokers, ClusterDescriber all) implements ClusterDescriber {
    @Override
    public Iterator<UsableBroker> usableBrokers() {
      return brokers.iterator();
    }

    @Override
    public Uuid defaultDir(int broker) {
      return all.defaultDir(broker);
    }
  }

  private final ReplicaPlacer real;

  /** The script's brokers are numbered from 1 to this. */
  volatile int brokers;

  Placement(ReplicaPlacer real) {
    this.real = real;
  }

  @Override
  public TopicAssignment place(PlacementSpec spec, ClusterDescriber cluster) {
    List<UsableBroker> usable = new ArrayList<>();
    cluster.usableBrokers().forEachRemaining(usable::add);
    usable.removeIf(broker -> broker.id() == Cluster.COORDINATOR || broker.id() > brokers);
    usable.sort(Comparator.comparing(UsableBroker::fenced).thenComparing(UsableBroker::id));
    real.place(spec, new Some(usable, cluster));
    int unfenced = (int) usable.stream().filter(broker -> !broker.fenced()).count();
    List<PartitionAssignment> assignments = new ArrayList<>();
    for (int index = 0; index < spec.numPartitions(); index++) {
      List<Integer> ids = new ArrayList<>(usable.stream().map(UsableBroker::id).toList());
      Collections.rotate(ids.subList(0, unfenced), -(spec.startPartition() + index));
      assignments.add(new PartitionAssignment(ids.subList(0, spec.numReplicas()), cluster));
    }
    return new TopicAssignment(assignments);
  }
}
