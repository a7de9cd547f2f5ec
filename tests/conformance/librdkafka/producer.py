"""One librdkafka producer, which waits for each record."""

from typing import Any

import api
from api import check, check_object, rd

ANY_PARTITION = -1
COPY_PAYLOAD = 2
FOREVER = -1


class Producer:
    def __init__(self, settings: dict[str, str]) -> None:
        conf = api.configure(settings | {"enable.metrics.push": "false", "retry.backoff.ms": "1"})
        self._on_delivery = api.DeliveryCallback(self._note_delivery)
        self._outcome = 0
        rd.conf_set_dr_msg_cb(conf, self._on_delivery)
        self._handle = api.create(api.PRODUCER, conf)
        if "transactional.id" in settings:
            check_object(rd.init_transactions(self._handle, FOREVER))

    def _note_delivery(self, _handle: int, message: Any, _opaque: int) -> None:
        self._outcome = message.contents.err

    def produce(self, topic: str, partition: int | None, key: str | None, value: str | None) -> None:
        handle = rd.topic_new(self._handle, topic.encode(), None)
        target = ANY_PARTITION if partition is None else partition
        if rd.produce(handle, target, COPY_PAYLOAD, *_bytes(value), *_bytes(key), None):
            check(rd.last_error())
        rd.topic_destroy(handle)
        check(rd.flush(self._handle, FOREVER))
        check(self._outcome)

    def begin(self) -> None:
        check_object(rd.begin_transaction(self._handle))

    def commit(self) -> None:
        check_object(rd.commit_transaction(self._handle, FOREVER))

    def abort(self) -> None:
        check_object(rd.abort_transaction(self._handle, FOREVER))

    def close(self) -> None:
        rd.destroy(self._handle)


def _bytes(text: str | None) -> tuple[bytes | None, int]:
    return (None, 0) if text is None else (text.encode(), len(text.encode()))
