/// The preset dictionary of format 1: text that a link may refer to without carrying it.
/// Every link in the world depends on these very bytes. Different words need a new format.
pub const DICTIONARY: &str = "offsetlab 1
# The broker still has the record, but the message is not in the queue. A transaction with a marker \
that was never read again after a rebalance, so nothing is processed twice before its session runs out and the group \
queue ORDERS maxdepth=
connection worker
put ORDERS
browse first
get worker ORDERS syncpoint=true
rollback worker
expect backout-count got depth ORDERS
delete-records clean retention.bytes=retention.ms=segment.bytes=segment.ms=min.cleanable.dirty.ratio= cleanup.policy=compact
max.poll.interval.ms=max.poll.records=session.timeout.ms=transaction.timeout.ms=
send-offsets abort seek beginning reset to=latest close payments billing null key=
producer shop transactional.id=
begin shop
commit shop by=shop partition=0 isolation.level=read_committed
show log start end lso position assigned error = none
expect lost lag effects duplicated polled
expect committed notify orders/0 = 1
topic orders partitions=2
consumer mail topic=orders group.id=notify auto.offset.reset=earliest enable.auto.commit=false
produce orders A B C D E
crash mail
restart mail
wait 46s
poll mail
process mail
commit mail
";
