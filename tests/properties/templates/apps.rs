pub const OPENING: &[&str] = &[
    "topic t partitions=<1|2>",
    "topic out",
    "queue Q <|maxdepth=3>",
    "database db",
    "source w to=<t|t|Q> database=db <publish=outbox|publish=outbox|publish=commit-then-send|publish=send-then-commit|transactional.id=w|>",
    "relay r database=db <|batch=1|claim=oldest-per-key|claim=after-last-id> <|lease=5s> <|supervisor=1s>",
    "relay r2 database=db",
    "service s topic=t group.id=<g|own> database=db auto.offset.reset=earliest effect=<mail|row|total|latest> <|processed-events=same|processed-events=before|processed-events=after> <commit=after-record|commit=auto|commit=async|commit=finally|commit=before-work|framework=spring|framework=spring ack-mode=manual asyncAcks=true|framework=spring ack-mode=time fixTxOffsets=true> <|threads=2|concurrency=2> <|dead-letter=true|on-error=ignore> <|supervisor=2s>",
    "service pipe topic=t output=<out|out|Q> auto.offset.reset=earliest <|transactional.id=z|output.wait=false|transactional.id=z framework=spring|client=librdkafka> <|on-error=retry back-off=1s>",
    "share-group jobs share.auto.offset.reset=<earliest|earliest|latest> share.delivery.count.limit=<2|5>",
    "service sh topic=t share-group=jobs <|commit=after-record|commit=auto|commit=before-work|commit=finally> <|share.acknowledgement.mode=explicit> <|threads=2|concurrency=2|output=out|work=40s> <|dead-letter=true|on-error=ignore|on-error=retry back-off=1s> <|supervisor=2s>",
    "service u queue=Q <|commit=auto|commit=after-batch|commit=before-work|commit=finally> <|api=jms|threads=1|output=out|dead-letter=true> <|back-off=1s>",
];

pub const LINES: &[&str] = &[
    "request w <A|B|C D> <|key=1|key=2> <|amount=5> <|id=x>",
    "request w <A|E|F> key=1",
    "run <0|5ms|1s|6s|70s>",
    "run <100ms|2s>",
    "step <w|r|r2|s|s|sh|pipe|u> <||3|to=commit|to=mark|thread=2>",
    "step <w|r|s|sh|pipe|u> <2|5>",
    "<crash|close|restart|restart|restart|pause|resume|mend> <w|r|s|sh|pipe|u>",
    "fault <w|r|s|sh|pipe|u> <A|B> <|times=3|does=throw-fatal|does=nack|does=forget-ack>",
    "alter-service <s|sh|r|u> <on-error=retry|natural-key=true|order-guard=event_version|processed-events=off|max.poll.records=1|lease=1s|threads=1|database=db>",
    "<traffic w every=1s count=3 keys=2|stop-traffic w|replay t-dlt|republish db|lose-ack r|delay-commit s 3s|fail-commit s>",
    "show <applied s|missing s|unpublished w|phantoms s|total s|expected-total pipe|stopped s|outbox db PENDING|attempts u A|latest s 1|next-step r|headers t/0 0|header t/0 0 event_id>",
];
