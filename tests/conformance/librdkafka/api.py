"""librdkafka's C interface. The confluent-kafka wheel only supplies the library."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p
from importlib.metadata import files

Partition = tuple[str, int]
PRODUCER, CONSUMER = 0, 1


class Element(Structure):
    _fields_ = (
        ("topic", c_char_p),
        ("partition", c_int32),
        ("offset", c_int64),
        ("metadata", c_void_p),
        ("metadata_size", c_size_t),
        ("opaque", c_void_p),
        ("err", c_int),
        ("private", c_void_p),
    )


class PartitionList(Structure):
    _fields_ = (("count", c_int), ("size", c_int), ("elements", POINTER(Element)))


class Message(Structure):
    _fields_ = (
        ("err", c_int),
        ("topic", c_void_p),
        ("partition", c_int32),
        ("payload", c_void_p),
        ("length", c_size_t),
        ("key", c_void_p),
        ("key_length", c_size_t),
        ("offset", c_int64),
    )


ListCallback = CFUNCTYPE(None, c_void_p, c_int, c_void_p, c_void_p)
StatsCallback = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_void_p)
DeliveryCallback = CFUNCTYPE(None, c_void_p, POINTER(Message), c_void_p)

# The result, then the arguments: (p)ointer, (s)tring, (i)nt, si(z)e, (m)essage or (v)oid.
_TYPES = {"p": c_void_p, "s": c_char_p, "i": c_int, "z": c_size_t, "m": POINTER(Message), "v": None}
_SIGNATURES = """
    abort_transaction:ppi assign:ipp assignment:ipp begin_transaction:pp commit:ippi commit_queue:ippppp
    commit_transaction:ppi conf_get:ipspp conf_new:p conf_set:ipsspz conf_set_dr_msg_cb:vpp
    conf_set_rebalance_cb:vpp conf_set_stats_cb:vpp consume_queue:mpi consumer_close:ip consumer_poll:mpi
    err2name:si error_code:ip flush:ipi incremental_assign:ppp incremental_unassign:ppp init_transactions:ppi
    last_error:i memberid:sp message_destroy:vm new:pippz offsets_store:ipp pause_partitions:ipp poll:ipi
    position:ipp produce:ipiiszszp queue_destroy:vp queue_forward:vpp queue_get_consumer:pp
    queue_get_partition:ppsi queue_length:zp
    rebalance_protocol:sp resume_partitions:ipp seek_partitions:pppi subscribe:ipp
    destroy:vp topic_destroy:vp conf:pp conf_properties_show:vp
    topic_new:ppsp topic_partition_list_add:ppsi topic_partition_list_destroy:vp topic_partition_list_new:pi
"""


def _load() -> ctypes.CDLL:
    shipped = next(file for file in files("confluent-kafka") or [] if file.name.startswith("librdkafka"))
    library = ctypes.CDLL(str(shipped.locate()))
    for name, letters in (signature.split(":") for signature in _SIGNATURES.split()):
        function = getattr(library, f"rd_kafka_{name}")
        function.restype, *arguments = (_TYPES[letter] for letter in letters)
        function.argtypes = arguments
        setattr(library, name, function)
    return library


rd = _load()


class KafkaError(Exception):
    """An error that the library gave, under its own name."""


def error_name(code: int) -> str:
    return str(rd.err2name(code).decode())


def check(code: int) -> None:
    if code:
        raise KafkaError(error_name(code))


def check_object(error: int | None) -> None:
    if error:
        check(rd.error_code(error))


def configure(settings: dict[str, str]) -> int:
    conf: int = rd.conf_new()
    for name, value in settings.items():
        if rd.conf_set(conf, name.encode(), value.encode(), None, 0):
            # The C call only says no. This is the code under which the bindings raise it.
            raise KafkaError("_INVALID_ARG")
    return conf


def setting(conf: int, name: str) -> str:
    value = ctypes.create_string_buffer(256)
    check(rd.conf_get(conf, name.encode(), value, ctypes.byref(c_size_t(len(value)))))
    return value.value.decode()


def create(kind: int, conf: int) -> int:
    handle: int | None = rd.new(kind, conf, ctypes.create_string_buffer(512), 512)
    if handle is None:
        raise KafkaError(error_name(rd.last_error()))
    return handle


@contextmanager
def partition_list(entries: Iterable[tuple[Partition, int | None]]) -> Iterator[int]:
    """A list for one call. Afterwards, an error that the call left in one of its entries is raised."""
    pointer = rd.topic_partition_list_new(1)
    try:
        for (topic, number), offset in entries:
            element = Element.from_address(rd.topic_partition_list_add(pointer, topic.encode(), number))
            if offset is not None:
                element.offset = offset
        yield pointer
        for element in elements(pointer):
            check(element.err)
    finally:
        rd.topic_partition_list_destroy(pointer)


def elements(pointer: int) -> list[Element]:
    found = PartitionList.from_address(pointer)
    return list(found.elements[: found.count])


def offsets(pointer: int) -> dict[Partition, int]:
    return {(element.topic.decode(), element.partition): element.offset for element in elements(pointer)}
