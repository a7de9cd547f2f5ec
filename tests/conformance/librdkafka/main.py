"""One librdkafka client as a process. Each line in is `[method, arguments...]`, and each line out its answer."""

import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import Any

from api import KafkaError
from consumer import Consumer
from producer import Producer

ROLES = {"consumer": Consumer, "producer": Producer}


def listen(calls: SimpleQueue[Any]) -> None:
    """Ends the process with the harness, even while a call into the library is blocked."""
    for line in sys.stdin:
        calls.put(json.loads(line))
    os._exit(0)


def serve() -> None:
    calls: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=listen, args=(calls,), daemon=True).start()
    client = None
    while True:
        method, *arguments = calls.get()
        try:
            if client is None:
                client = ROLES[method](*arguments)
                answer = {"result": getattr(client, "timing", None)}
            else:
                answer = {"result": getattr(client, method)(*arguments)}
        except KafkaError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
