package offsetlab.jms;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A script's queues and subscriptions, and the plain names that they have on the broker. */
final class Places {
  /** One script's name. A subscription that is made again is still the same place. */
  static final class Place {
    final String name;
    final MqOnly mqOnly = new MqOnly();
    final List<String> effects = new ArrayList<>();
    final List<String> duplicated = new ArrayList<>();
    /** The broker's queue. Null for a subscription that has ended, or for which it keeps none. */
    String queue;
    /** Null for a queue, and for a subscription that has ended. */
    Subscription subscription;

    boolean isSubscription;

    Place(String name) {
      this.name = name;
    }
  }

  record Subscription(String owner, String topic, boolean durable) {}

  final Map<String, Place> all = new LinkedHashMap<>();
  private final Map<String, String> realNames = new HashMap<>();

  String realName(String name) {
    return realNames.computeIfAbsent(name, unknown -> "n" + realNames.size());
  }

  void keepName(String name) {
    realNames.put(name, name);
  }

  Place open(String name) {
    return all.computeIfAbsent(name, unknown -> new Place(realName(name)));
  }

  List<Place> subscribedTo(String topic) {
    return all.values().stream().filter(its -> its.subscription != null && its.subscription.topic().equals(topic)).toList();
  }

  /** {@code owner} is null for everybody's. */
  void endNonDurable(String owner) {
    for (Place place : all.values()) {
      Subscription its = place.subscription;
      if (its != null && !its.durable() && (owner == null || its.owner().equals(owner))) {
        place.subscription = null;
        place.queue = null;
      }
    }
  }
}
