//! Real settings on which the model does not act. Knowing them tells a warning from a typing mistake.

use super::Owner;

const TOPIC: &str = "compression.type compression.gzip.level compression.lz4.level compression.zstd.level \
    file.delete.delay.ms flush.messages flush.ms follower.replication.throttled.replicas index.interval.bytes \
    leader.replication.throttled.replicas local.retention.bytes local.retention.ms message.timestamp.after.max.ms \
    message.timestamp.before.max.ms message.timestamp.type min.insync.replicas preallocate remote.log.copy.disable \
    remote.log.delete.on.disable remote.storage.enable replication.factor segment.index.bytes segment.jitter.ms \
    unclean.leader.election.enable";

const ANY_CLIENT: &str = "bootstrap.servers client.dns.lookup client.id connections.max.idle.ms enable.metrics.push \
    interceptor.classes metadata.max.age.ms metadata.recovery.strategy metric.reporters metrics.num.samples \
    metrics.recording.level metrics.sample.window.ms receive.buffer.bytes reconnect.backoff.max.ms \
    reconnect.backoff.ms request.timeout.ms retry.backoff.max.ms retry.backoff.ms sasl.mechanism security.protocol \
    send.buffer.bytes socket.connection.setup.timeout.max.ms socket.connection.setup.timeout.ms";

const PRODUCER: &str = "acks buffer.memory compression.type delivery.timeout.ms key.serializer linger.ms \
    max.block.ms max.in.flight.requests.per.connection max.request.size metadata.max.idle.ms \
    partitioner.adaptive.partitioning.enable partitioner.availability.timeout.ms partitioner.class \
    partitioner.ignore.keys retries value.serializer";

const CONSUMER: &str = "allow.auto.create.topics check.crcs client.rack default.api.timeout.ms \
    exclude.internal.topics fetch.max.bytes fetch.max.wait.ms fetch.min.bytes group.instance.id group.protocol \
    group.remote.assignor key.deserializer max.partition.fetch.bytes partition.assignment.strategy \
    value.deserializer";

const QUEUE: &str = "boqname bothresh defprty defpsist defsopt descr hardenbo maxmsgl msgdlvsq npmclass \
    qdepthhi qdepthlo retintvl share trigger usage";

impl Owner {
    pub fn ignored(self) -> impl Iterator<Item = &'static str> {
        let lists = match self {
            Owner::Topic => [TOPIC, ""],
            Owner::Producer => [PRODUCER, ANY_CLIENT],
            Owner::Consumer => [CONSUMER, ANY_CLIENT],
            Owner::Queue => [QUEUE, ""],
            Owner::ShareConsumer => [ANY_CLIENT, ""],
            _ => ["", ""],
        };
        lists
            .into_iter()
            .flat_map(str::split_ascii_whitespace)
            .filter(move |name| self.keys().all(|key| key.spec().name != *name))
    }
}
