"""Puts a consumer's two timers on the script's clock. Everything that they then do is the library's own.

This reaches into the memory of the pinned version, and fails loudly where that is not as expected.
"""

import ctypes
import threading
import time
from collections.abc import Iterator
from ctypes import CFUNCTYPE, Structure, c_int64, c_uint8, c_void_p

from api import rd

# What the library is given as auto.commit.interval.ms. No other timer of its has this period.
AUTO_COMMIT_TICK_MS = 7
HOUSEKEEPING_MICROS = 1_000_000
INSIDE_POLL = 2**63 - 1

TimerCallback = CFUNCTYPE(None, c_void_p, c_void_p)


class Timer(Structure):
    """`rd_kafka_timer_t`."""

    _fields_ = (
        ("next", c_void_p),
        ("previous", c_void_p),
        ("due", c_int64),
        ("interval", c_int64),
        ("oneshot", c_uint8),
        ("callback", c_void_p),
        ("argument", c_void_p),
    )


def _words(handle: int) -> Iterator[c_int64]:
    """The fields of an `rd_kafka_t`, but for the last few, so that a timer at any of them lies within it."""
    libc = ctypes.CDLL(None)
    measure = getattr(libc, "malloc_usable_size", None) or libc.malloc_size
    size = measure(c_void_p(handle)) - ctypes.sizeof(Timer)
    return (c_int64.from_address(handle + offset) for offset in range(0, size, 8))


def _micros() -> int:
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000


class AutoCommitTimer:
    """The timer ticks all the time, but a tick reaches the library's callback only when asked for."""

    def __init__(self, handle: int) -> None:
        self._timer = self._find(handle)
        self._commit = TimerCallback(self._timer.callback)
        self._once = TimerCallback(self._tick)
        self._fired = threading.Event()
        self._mute()

    @staticmethod
    def _find(handle: int) -> Timer:
        """Timers form a list in order of their next run, and one of them is a field of the handle."""
        for _ in range(1000):
            for word in _words(handle):
                one = Timer.from_address(ctypes.addressof(word))
                if one.interval == HOUSEKEEPING_MICROS and abs(one.due - _micros()) < 60 * HOUSEKEEPING_MICROS:
                    # `previous` points at the `next` field of the timer before, which is its start.
                    for _ in range(16):
                        if one.interval == AUTO_COMMIT_TICK_MS * 1000:
                            return one
                        if not one.previous or not 0 < one.interval <= 3600 * HOUSEKEEPING_MICROS:
                            break
                        one = Timer.from_address(one.previous)
            time.sleep(0.003)
        raise LookupError("librdkafka's auto-commit timer was not found")

    def _mute(self) -> None:
        self._timer.callback = ctypes.cast(ctypes.CDLL(None).getpid, c_void_p)

    def _tick(self, timers: int, group: int) -> None:
        self._mute()
        self._commit(timers, group)
        self._fired.set()

    def fire(self) -> None:
        self._fired.clear()
        self._timer.callback = ctypes.cast(self._once, c_void_p)
        self._fired.wait()


class PollTimer:
    """`rk_ts_last_poll`, which the library compares with max.poll.interval.ms twice a second."""

    def __init__(self, handle: int) -> None:
        found = list(_words(handle))
        for _ in range(3):
            before = _micros()
            rd.consumer_poll(handle, 0)
            found = [word for word in found if before <= word.value <= _micros()]
        (self._last_poll,) = found
        self.rest()

    def rest(self) -> None:
        self._last_poll.value = INSIDE_POLL

    def expire(self) -> None:
        self._last_poll.value = _micros() - 2 * 86_400 * 1_000_000
