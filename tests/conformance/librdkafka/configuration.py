"""Gives librdkafka the configuration on each line of the input, and prints a line with what became of it.

With the argument `table`, prints the library's settings instead, in the format of src/explain/config/table.rs.
No client is given a broker, so none connects to anything.
"""

import ctypes
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from ctypes import byref, c_size_t, c_void_p, create_string_buffer

from api import CONSUMER, PRODUCER, KafkaError, rd

REPORTED = {
    "consumer": """group.id enable.auto.commit enable.auto.offset.store auto.commit.interval.ms auto.offset.reset
        isolation.level max.poll.interval.ms session.timeout.ms heartbeat.interval.ms group.protocol""",
    "producer": """acks enable.idempotence retries linger.ms batch.size delivery.timeout.ms
        max.in.flight.requests.per.connection""",
}
# The library answers with the first of a value's names.
JAVA_WORDS = {"smallest": "earliest", "largest": "latest", "-1": "all"}


def get(conf: int, name: str) -> str:
    value = create_string_buffer(512)
    rd.conf_get(conf, name.encode(), value, byref(c_size_t(len(value))))
    return value.value.decode()


def effective(role: str, text: str) -> dict[str, str]:
    conf, error = rd.conf_new(), create_string_buffer(512)
    # Without one setting of a topic, the others cannot be read back.
    lines = ["log_level=0", "compression.level=-1", *text.splitlines()]
    for name, value in (line.split("=", 1) for line in lines if not line.startswith("#")):
        if rd.conf_set(conf, name.strip().encode(), value.strip().encode(), error, len(error)):
            raise KafkaError(error.value.decode())
    client = rd.new(CONSUMER if role == "consumer" else PRODUCER, conf, error, len(error))
    if not client:
        raise KafkaError(error.value.decode())
    found = {name: get(rd.conf(client), name) for name in REPORTED[role].split()}
    if role == "producer":
        found["transactional"] = str(bool(get(rd.conf(client), "transactional.id"))).lower()
    rd.destroy(client)
    return {name: JAVA_WORDS.get(value, value) for name, value in found.items()}


def manual() -> str:
    libc = ctypes.CDLL(None)
    libc.fopen.restype = c_void_p
    with tempfile.NamedTemporaryFile("r") as file:
        stream = c_void_p(libc.fopen(file.name.encode(), b"w"))
        rd.conf_properties_show(stream)
        libc.fclose(stream)
        return file.read()


def rows() -> Iterator[str]:
    for line in manual().splitlines():
        kind = re.search(r"\*Type: (.*)\*$", line)
        if not kind or kind[1] == "see dedicated API":
            continue
        name, role, values = (cell.strip() for cell in line.split("|")[:3])
        if alias := re.search(r"Alias for `(.*?)`", line):
            yield f"{role} {name} alias {alias[1]}"
        elif kind[1] in ("integer", "float"):
            yield f"{role} {name} {'whole' if kind[1] == 'integer' else 'decimal'} {values.replace(' .. ', ' ')}"
        elif kind[1] in ("boolean", "enum value"):
            yield f"{role} {name} anycase {values.replace(',', '')}"
        else:
            yield f"{role} {name} text"


def main() -> None:
    if sys.argv[1:]:
        print("\n".join(rows()))
        return
    for line in sys.stdin:
        given = json.loads(line)
        (role,) = given["code"]
        try:
            print(json.dumps({"clients": {role: effective(role, "".join(given["files"].values()))}}), flush=True)
        except KafkaError as error:
            print(json.dumps({"error": str(error)[:120]}), flush=True)


if __name__ == "__main__":
    main()
