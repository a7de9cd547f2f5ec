package offsetlab.cluster;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import kafka.server.BrokerServer;
import kafka.server.ReplicaFetcherManager;
import kafka.server.ReplicaFetcherThread;
import offsetlab.Proxies;
import offsetlab.kafka.Internals;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.LeaderEndPoint;
import org.apache.kafka.server.network.BrokerEndPoint;

/** A broker's own replica fetchers, which send a fetch only when given a turn. A stalled broker gets none. */
final class Fetchers extends ReplicaFetcherManager {
  private final List<Link> links = new CopyOnWriteArrayList<>();

  private Fetchers(BrokerServer server) {
    super(
        server.config(),
        server.replicaManager(),
        server.metrics(),
        Time.SYSTEM,
        server.quotaManagers().follower(),
        () -> server.metadataCache().metadataVersion(),
        () -> server.lifecycleManager().brokerEpoch());
  }

  /** Takes over the threads that the broker has started so far. */
  static Fetchers install(BrokerServer server) {
    ReplicaFetcherManager original = server.replicaManager().replicaFetcherManager();
    var fetchers = new Fetchers(server);
    for (String shared : List.of("lock", "fetcherThreadMap", "failedPartitions")) {
      Internals.set(fetchers, shared, Internals.get(original, shared));
    }
    Internals.set(server.replicaManager(), "replicaFetcherManager", fetchers);
    original.fetcherThreadMap().values().foreach(fetchers::hold);
    return fetchers;
  }

  @Override
  public ReplicaFetcherThread createFetcherThread(int id, BrokerEndPoint leader) {
    return hold(super.createFetcherThread(id, leader));
  }

  private ReplicaFetcherThread hold(ReplicaFetcherThread thread) {
    var link = new Link(thread.leader());
    links.add(link);
    Internals.set(thread, "leader", Proxies.of(LeaderEndPoint.class, link));
    return thread;
  }

  /** One fetch from each of the given leaders, with its answer applied. */
  void fetchOnce(IntPredicate fromLeader) throws InterruptedException {
    for (Link link : links) {
      if (fromLeader.test(link.leader.brokerEndPoint().id())) {
        link.turnstile.turn();
      }
    }
  }

  private final class Link implements InvocationHandler {
    final LeaderEndPoint leader;
    final Turnstile turnstile = new Turnstile();

    Link(LeaderEndPoint leader) {
      this.leader = leader;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      switch (method.getName()) {
        case "buildFetch" -> turnstile.finish();
        case "initiateClose" -> {
          turnstile.remove();
          links.remove(this);
        }
        case "fetch" -> {
          if (!turnstile.pass()) {
            throw new IOException("closed");
          }
        }
        default -> {}
      }
      return Proxies.forward(leader, method, arguments);
    }
  }
}
