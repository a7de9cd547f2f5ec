mod delivery;

/// Played in order before the common opening, whose lines are refused where these have taken a name.
pub const OPENING: &[&str] = &[
    "producer p transactional.id=x <|linger.ms=10s> <|request.timeout.ms=5s> <|retries=1>",
    "producer q <|enable.idempotence=false|acks=0|acks=1 retries=2|retries=1> <|batch.size=100> <|linger.ms=0|linger.ms=10s>",
];

/// Mixed in with the common lines.
pub const LINES: &[&str] = &[
    "send t <A|B C|D E F|null> <|key=1|key=2> <|partition=0|partition=1> by=<p|q|q>",
    "send k <A|B C|null> <key=1|key=2|key=3|> by=<p|q>",
    "<flush|flush|resend> <p|q>",
    "lose-ack <p|q> <||2|9>",
    "wait <5|1s|31s|2m>",
    "alter-topic t max.message.bytes=<78|90|1000>",
    "show <buffered p|unanswered q|acked t|failed q|never-stored p|written-twice t|batch-bytes k/0|sequences t/0>",
];
