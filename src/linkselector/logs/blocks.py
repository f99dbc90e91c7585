"""Gathering lines into blocks, so that small files cost no more than large ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from threading import Lock

import numpy as np
import pyarrow as pa

from linkselector.logs.logfile import Segment
from linkselector.logs.readings import Reading
from linkselector.logs.texts import Bytes, Flags, Numbers, between, find_all

BLOCK_BYTES = 48 << 20
_NEWLINE, _COMMENT = b"\n#"


@dataclass
class Block:
    """The lines of segments that share a `#Fields` header, end to end in one buffer."""

    number: int
    buffer: Bytes
    header: str
    size: int = 0
    readings: list[Reading] = field(default_factory=list)
    """Each segment's reading."""
    ends: list[Numbers] = field(default_factory=list)
    """Where each segment's lines end."""
    entries: list[Flags] = field(default_factory=list)
    """Which of each segment's lines are neither empty nor comments."""

    def takes(self, segment: Segment) -> bool:
        return segment.header == self.header and self.size + len(segment.text) <= len(self.buffer)

    def add(self, segment: Segment) -> None:
        data = np.frombuffer(segment.text, np.uint8)
        self.buffer[self.size : self.size + len(data)] = data
        self.readings.append(segment.reading)
        ends = find_all(data, _NEWLINE) + 1
        firsts = data.take(np.append(0, ends[:-1]))
        self.entries.append((firsts != _NEWLINE) & (firsts != _COMMENT))
        self.ends.append(ends + self.size)
        self.size += len(data)

    def lines(self) -> pa.Array:
        return between(self.buffer, np.concatenate([[0], *self.ends]))


class Blocks:
    """Deals segments out as numbered blocks, to threads that each read one and then parse it."""

    def __init__(self, segments: Iterator[Segment]) -> None:
        self._segments = segments
        self._held: Segment | None = None
        self._numbers, self._lock = count(), Lock()

    def __iter__(self) -> Iterator[Block]:
        """Yield blocks that share a buffer: fresh memory costs more than parsing what it holds."""
        buffer = np.empty(BLOCK_BYTES, np.uint8)
        while block := self._fill(buffer):
            yield block

    def close(self) -> None:
        """Deal no more."""
        with self._lock:
            self._segments, self._held = iter(()), None

    def _fill(self, buffer: Bytes) -> Block | None:
        with self._lock:
            segment = self._held or next(self._segments, None)
            if segment is None:
                return None
            if len(segment.text) > len(buffer):
                buffer = np.empty(len(segment.text), np.uint8)
            block = Block(next(self._numbers), buffer, segment.header)
            while segment and block.takes(segment):
                block.add(segment)
                segment = next(self._segments, None)
            self._held = segment
            return block
