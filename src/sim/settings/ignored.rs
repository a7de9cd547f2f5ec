//! Real settings on which the model does not act. Knowing them tells a warning from a typing mistake.

use super::Owner;

const TOPIC: &str = "compression.type compression.gzip.level compression.lz4.level compression.zstd.level \
    file.delete.delay.ms flush.messages flush.ms follower.replication.throttled.replicas index.interval.bytes \
    leader.replication.throttled.replicas local.retention.bytes local.retention.ms message.timestamp.after.max.ms \
    message.timestamp.before.max.ms message.timestamp.type preallocate remote.log.copy.disable \
    remote.log.delete.on.disable remote.storage.enable segment.index.bytes segment.jitter.ms";

const ANY_CLIENT: &str = "bootstrap.servers client.dns.lookup client.id connections.max.idle.ms enable.metrics.push \
    interceptor.classes metadata.max.age.ms metadata.recovery.strategy metric.reporters metrics.num.samples \
    metrics.recording.level metrics.sample.window.ms receive.buffer.bytes reconnect.backoff.max.ms \
    reconnect.backoff.ms request.timeout.ms retry.backoff.max.ms retry.backoff.ms sasl.mechanism security.protocol \
    send.buffer.bytes socket.connection.setup.timeout.max.ms socket.connection.setup.timeout.ms";

const PRODUCER: &str = "buffer.memory compression.type key.serializer max.block.ms max.request.size \
    metadata.max.idle.ms partitioner.adaptive.partitioning.enable partitioner.availability.timeout.ms \
    partitioner.class partitioner.ignore.keys value.serializer";

const CONSUMER: &str = "allow.auto.create.topics check.crcs client.rack exclude.internal.topics fetch.max.bytes \
    fetch.max.wait.ms fetch.min.bytes key.deserializer max.partition.fetch.bytes value.deserializer";

const QUEUE: &str = "defsopt descr hardenbo maxmsgl qdepthhi qdepthlo retintvl share trigger usage";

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
        lists.into_iter().flat_map(str::split_ascii_whitespace)
    }
}
