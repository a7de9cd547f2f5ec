"""A consumer as an application would write it. Takes a topic, the text of its configuration and the brokers' address.

Its work is to print the value and wait for a line. It exits at the end of its input. See ChildApplication.java.
"""

import os
import sys
from threading import Semaphore, Thread

from confluent_kafka import Consumer  # type: ignore[import-not-found, unused-ignore]


def follow_input(answers: Semaphore) -> None:
    for _ in sys.stdin:
        answers.release()
    os._exit(1)


def main() -> None:
    topic, text, brokers = sys.argv[1:]
    settings = dict(line.split("=", 1) for line in text.splitlines())
    answers = Semaphore(0)
    Thread(target=follow_input, args=[answers], daemon=True).start()
    consumer = Consumer({**settings, "bootstrap.servers": brokers})
    consumer.subscribe([topic])
    while True:
        message = consumer.poll(1)
        if message is None or message.error():
            continue
        print((message.value() or b"").decode(), flush=True)
        answers.acquire()
        if settings.get("enable.auto.offset.store") == "false":
            consumer.store_offsets(message)


if __name__ == "__main__":
    main()
