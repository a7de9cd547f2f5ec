"""One librdkafka consumer, with a rebalance callback as the Python, Go and .NET bindings have."""

import ctypes
import json
from typing import Any

import api
from api import Partition, check, check_object, partition_list, rd
from timers import AUTO_COMMIT_TICK_MS, AutoCommitTimer, PollTimer

ASSIGN_PARTITIONS = -175
FOREVER = -1
# Whatever runs by the wall clock runs so often that the harness can wait for it.
HURRY = {
    "statistics.interval.ms": "4",
    "heartbeat.interval.ms": "4",
    "fetch.wait.max.ms": "1",
    "fetch.error.backoff.ms": "1",
    "retry.backoff.ms": "1",
    "enable.metrics.push": "false",
    "socket.timeout.ms": "300000",
}


class Consumer:
    def __init__(self, settings: dict[str, str], topics: list[str]) -> None:
        given = api.configure(settings)
        self.timing = {name: int(api.setting(given, name)) for name in ("max.poll.interval.ms", "session.timeout.ms")}
        auto_commit = api.setting(given, "enable.auto.commit") == "true"
        interval = int(api.setting(given, "auto.commit.interval.ms")) if auto_commit else 0
        self.timing["auto.commit.interval.ms"] = interval
        tick = {"auto.commit.interval.ms": str(AUTO_COMMIT_TICK_MS)} if interval else {}
        conf = api.configure(settings | HURRY | tick)
        self._on_stats = api.StatsCallback(self._note_stats)
        self._on_rebalance = api.ListCallback(self._rebalance)
        self._on_commit = api.ListCallback(self._note_callback)
        rd.conf_set_stats_cb(conf, self._on_stats)
        rd.conf_set_rebalance_cb(conf, self._on_rebalance)
        self._handle = api.create(api.CONSUMER, conf)
        self._auto_commit = AutoCommitTimer(self._handle) if interval else None
        self._poll_timer = PollTimer(self._handle)
        self._topics = topics
        self._subscribed = False
        self._queues: dict[Partition, int] = {}
        self._started: set[Partition] = set()
        self._reports = 0
        self._report = b""
        self._rebalances = 0
        self._revoked: list[Partition] = []
        self._callbacks: list[dict[str, Any]] = []

    def _note_stats(self, _handle: int, text: int, length: int, _opaque: int) -> int:
        self._reports += 1
        self._report = ctypes.string_at(text, length)
        return 0

    def _note_callback(self, _handle: int, error: int, offsets: int | None, _opaque: int) -> None:
        tried = api.offsets(offsets) if error and offsets else {}
        failed = [[*at, offset] for at, offset in tried.items() if offset >= 0]
        self._callbacks.append({"result": api.error_name(error) if error else "ok", "failed": failed})

    def _rebalance(self, handle: int, change: int, partitions: int, _opaque: int) -> None:
        self._rebalances += 1
        cooperative = rd.rebalance_protocol(handle) == b"COOPERATIVE"
        if change != ASSIGN_PARTITIONS:
            self._revoked += api.offsets(partitions)
            rd.incremental_unassign(handle, partitions) if cooperative else rd.assign(handle, None)
            return
        # Each partition has a queue of its own and is paused, so that `fetch` can take them in order.
        for topic, number in api.offsets(partitions).keys() - self._queues.keys():
            self._queues[topic, number] = rd.queue_get_partition(handle, topic.encode(), number)
            rd.queue_forward(self._queues[topic, number], None)
        self._started -= api.offsets(partitions).keys()
        rd.pause_partitions(handle, partitions)
        rd.incremental_assign(handle, partitions) if cooperative else rd.assign(handle, partitions)

    def _stats(self) -> Any:
        """The library's statistics, as of a moment after this call."""
        rd.poll(self._handle, 0)
        wanted = self._reports + 2
        while self._reports < wanted:
            rd.poll(self._handle, 100)
        return json.loads(self._report)

    def _fetcher(self, at: Partition) -> tuple[str, int, int]:
        stats = self._stats()
        state = stats["topics"][at[0]]["partitions"][str(at[1])]
        return state["fetch_state"], state["next_offset"], _sent(stats, "Fetch")

    def _positions(self) -> dict[Partition, int]:
        assigned = ctypes.c_void_p()
        check(rd.assignment(self._handle, ctypes.byref(assigned)))
        check(rd.position(self._handle, assigned))
        positions = api.offsets(assigned.value or 0)
        rd.topic_partition_list_destroy(assigned)
        return positions

    def look(self) -> dict[str, Any]:
        stats = self._stats()
        partitions = []
        for (topic, number), position in self._positions().items():
            state = stats["topics"].get(topic, {}).get("partitions", {}).get(str(number), {})
            partitions.append({"stored_offset": -1, **state, "topic": topic, "partition": number, "position": position})
        return {
            "state": stats["cgrp"]["join_state"] if self._subscribed else "idle",
            "member": (rd.memberid(self._handle) or b"").decode(),
            "heartbeats": _sent(stats, "Heartbeat"),
            "unanswered": sum(
                broker["outbuf_cnt"] + broker["waitresp_cnt"]
                for broker in stats["brokers"].values()
                if broker["source"] == "logical"
            ),
            "partitions": partitions,
        }

    def serve(self) -> dict[str, Any]:
        """The part of a poll that runs callbacks and reports errors. The first one subscribes.

        It ends at an error, as a poll does. What is queued behind that is left for the next.
        """
        before, errors = self._rebalances, []
        if not self._subscribed:
            with partition_list(((topic, -1), None) for topic in self._topics) as topics:
                check(rd.subscribe(self._handle, topics))
            self._subscribed = True
        if message := rd.consumer_poll(self._handle, 0):
            errors.append(api.error_name(message.contents.err))
            rd.message_destroy(message)
        self._poll_timer.rest()
        served = {"rebalanced": self._rebalances > before, "errors": errors, "revoked": self._revoked}
        self._revoked = []
        return served

    def callbacks(self) -> list[dict[str, Any]]:
        run, self._callbacks = self._callbacks, []
        return run

    def fetch(self, topic: str, number: int, limit: int) -> dict[str, Any]:
        """Takes up to `limit` messages of one partition. With 0 it only waits for the starting offset."""
        at = (topic, number)
        taken: dict[str, Any] = {"records": [], "errors": []}
        before = self._positions()[at]
        self._pause(at, limit == 0)
        last = None
        while True:
            self._note_start(at)
            state, offset, fetches = self._fetcher(at)
            self._drain(at, limit, taken)
            if state == "none" and at in self._started:
                break
            if state != "active":
                last = None
            elif len(taken["records"]) == limit:
                break
            elif last is None or last[0] != offset:
                last = (offset, fetches)
            elif fetches >= last[1] + 3:
                break
        # A pause goes back to the last message handed out, which would undo a reset that found none.
        if not 0 <= before == self._positions()[at] != offset:
            self._pause(at, True)
        self._poll_timer.rest()
        return taken

    def _note_start(self, at: Partition) -> None:
        """A fetcher is in the state `none` both before it starts and after a failed reset, which queues an error."""
        if rd.queue_length(self._queues[at]):
            self._started.add(at)

    def _drain(self, at: Partition, limit: int, taken: dict[str, Any]) -> None:
        while len(taken["records"]) < limit and (message := rd.consume_queue(self._queues[at], 0)):
            found = message.contents
            if found.err:
                self._started.add(at)
                taken["errors"].append(api.error_name(found.err))
            else:
                value = ctypes.string_at(found.payload, found.length).decode() if found.payload else None
                taken["records"].append({"offset": found.offset, "value": value})
            rd.message_destroy(message)

    def _pause(self, at: Partition, pause: bool) -> None:
        with partition_list([(at, None)]) as one:
            check((rd.pause_partitions if pause else rd.resume_partitions)(self._handle, one))

    def seek(self, topic: str, number: int, offset: int) -> None:
        at = (topic, number)
        if at in self._positions():
            self._pause(at, True)
        with partition_list([(at, offset)]) as one:
            check_object(rd.seek_partitions(self._handle, one, FOREVER))
        while self._fetcher(at)[0] != "active":
            pass

    def store(self, offsets: list[Any]) -> None:
        with partition_list(_entries(offsets)) as stored:
            check(rd.offsets_store(self._handle, stored))

    def commit(self, offsets: list[Any] | None, wait: bool) -> None:
        """Without offsets it commits those that are stored."""
        with partition_list(_entries(offsets or [])) as given:
            chosen = None if offsets is None else given
            if wait:
                check(rd.commit(self._handle, chosen, 0))
            else:
                queue = rd.queue_get_consumer(self._handle)
                check(rd.commit_queue(self._handle, chosen, queue, self._on_commit, None))
                rd.queue_destroy(queue)

    def auto_commit(self) -> None:
        if self._auto_commit:
            self._auto_commit.fire()

    def overstay(self) -> None:
        self._poll_timer.expire()

    def close(self) -> None:
        check(rd.consumer_close(self._handle))


def _entries(offsets: list[Any]) -> list[tuple[Partition, int]]:
    return [((topic, number), offset) for topic, number, offset in offsets]


def _sent(stats: Any, request: str) -> int:
    return sum(broker["req"].get(request, 0) for broker in stats["brokers"].values())
