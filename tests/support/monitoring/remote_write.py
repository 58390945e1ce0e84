"""Prometheus's remote-write protocol, by which made-up history gets into a real server."""

import functools
import struct
import urllib.request
from collections.abc import Iterable, Mapping

_BATCH_BYTES = 4 << 20


def _varint(number: int) -> bytes:
    low = bytearray()
    while number >= 128:
        low.append(number & 127 | 128)
        number >>= 7
    return bytes([*low, number])


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2]) + _varint(len(content)) + content


@functools.lru_cache(maxsize=4096)
def _label(name: str, text: str) -> bytes:
    return _field(1, _field(1, name.encode()) + _field(2, text.encode()))


def encoded_labels(labels: Mapping[str, str]) -> bytes:
    return b"".join([_label(name, text) for name, text in sorted(labels.items()) if text])


def encoded_samples(samples: Iterable[tuple[int, float]]) -> bytes:
    """Each is a time in seconds and a value."""
    return b"".join(
        _field(2, b"\x09" + struct.pack("<d", value) + b"\x10" + _varint(1000 * time))
        for time, value in samples
    )


def write(url: str, series: Iterable[bytes]) -> None:
    """Each series is its encoded labels and then its encoded samples."""
    batch = bytearray()
    for one in series:
        batch += _field(1, one)
        if len(batch) > _BATCH_BYTES:
            _post(url, batch)
            batch.clear()
    if batch:
        _post(url, batch)


def _post(url: str, message: bytearray) -> None:
    # Snappy's form for data that is not compressed: its length, and one literal.
    body = _varint(len(message)) + b"\xfc" + struct.pack("<I", len(message) - 1) + message
    headers = {"Content-Type": "application/x-protobuf", "Content-Encoding": "snappy"}
    request = urllib.request.Request(f"{url}/api/v1/write", body, headers)
    urllib.request.urlopen(request, timeout=600).close()
