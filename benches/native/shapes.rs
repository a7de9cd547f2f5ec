//! Inputs that grow in one respect each.

const EARLY: &str = "auto.offset.reset=earliest";

/// A name, the smaller size, and the script of any size.
type Shape = (&'static str, usize, fn(usize) -> String);

/// `text` once for each number below `count`, which takes the place of `#`.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string()) + "\n").collect()
}

pub const SHAPES: &[Shape] = &[
    ("depth of a queue", 2000, |n| {
        format!("queue q maxdepth=999999\nconnection c\n{}{}", each(n, "put q v#"), each(n, "get c q\ncommit c"))
    }),
    ("depth, with priorities and back-outs", 2000, |n| {
        let (puts, gets) =
            ("put q v# priority=1\nput q w# priority=8", "get c q\nrollback c\nget c q\nprocess c\ncommit c");
        format!("queue q maxdepth=999999\nconnection c\n{}{}", each(n, puts), each(n, gets))
    }),
    ("expiries", 2000, |n| format!("queue q maxdepth=999999\n{}wait 2d", each(n, "put q v# expiry=1d\nwait 1s"))),
    ("segments", 2000, |n| format!("topic t segment.ms=1s\n{}", each(n, "produce t v#\nwait 2s"))),
    ("segments, kept by size", 2000, |n| {
        format!("topic t segment.ms=1s retention.bytes={}\n{}", n * 35, each(n, "produce t v#\nwait 2s"))
    }),
    ("keys of a compacted topic", 2000, |n| {
        format!("topic t cleanup.policy=compact segment.ms=1m\n{}", each(n, "produce t v# key=k#\nwait 10s"))
    }),
    ("records of a share group", 2000, |n| {
        let set_up = "topic t\nshare-group g share.auto.offset.reset=earliest\nshare-consumer c topic=t group.id=g";
        format!("{set_up}\n{}", each(n, "produce t v#\npoll c\nprocess c"))
    }),
    ("transactions", 2000, |n| {
        format!("topic t\nproducer p transactional.id=x\n{}", each(n, "begin p\nproduce t v# by=p\nabort p"))
    }),
    ("topics", 200, |n| each(n, "topic t#\nproduce t# A") + "wait 8d"),
    ("groups", 200, |n| {
        let group = format!("consumer c# topic=t group.id=g# {EARLY}\npoll c#\ncommit c#");
        format!("topic t\nproduce t A\n{}wait 10m", each(n, &group))
    }),
    ("members of a group", 50, |n| {
        format!("topic t partitions={n}\n{}{}", each(n, "consumer c# topic=t group.id=g\npoll c#"), each(n, "poll c#"))
    }),
    ("services", 30, |n| {
        format!(
            "topic t\nsource s to=t\n{}traffic s every=1s\nrun 30s",
            each(n, &format!("service c# topic=t {EARLY}"))
        )
    }),
    ("subscriptions", 100, |n| {
        format!("connection c\n{}{}", each(n, "subscribe c s# topic=x"), each(20, "publish x v"))
    }),
    ("outbox rows", 1000, |n| {
        let writers = "topic t\ndatabase d\nsource s to=t database=d publish=outbox\nrelay r database=d";
        let reader = format!("service c topic=t {EARLY} database=d effect=total processed-events=same");
        format!("{writers}\n{reader}\ntraffic s every=1s\nrun {n}s")
    }),
];

pub fn pasted_topics(count: usize) -> String {
    let heading = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    format!("{heading}\n{}", each(count, "g t# 0 10 20 10 - - -"))
}
