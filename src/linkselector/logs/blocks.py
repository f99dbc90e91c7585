"""Gathering lines into blocks, so that small files cost no more than large ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np
import pyarrow as pa

from linkselector.logs.logfile import Segment
from linkselector.logs.readings import Reading
from linkselector.logs.texts import Bytes, Numbers, between, find_all

BLOCK_BYTES = 48 << 20


@dataclass
class Block:
    """The lines of segments that share a `#Fields` header, end to end in one buffer."""

    buffer: Bytes
    header: str
    size: int = 0
    readings: list[Reading] = field(default_factory=list)
    """Each segment's reading."""
    ends: list[Numbers] = field(default_factory=list)
    """Where each segment's lines end."""

    def takes(self, segment: Segment) -> bool:
        return segment.header == self.header and self.size + len(segment.text) <= len(self.buffer)

    def add(self, segment: Segment) -> None:
        data = np.frombuffer(segment.text, np.uint8)
        self.buffer[self.size : self.size + len(data)] = data
        self.readings.append(segment.reading)
        self.ends.append(find_all(data, ord("\n")) + (self.size + 1))
        self.size += len(data)

    def lines(self) -> pa.Array:
        return between(self.buffer, np.concatenate([[0], *self.ends]))


def gather(segments: Iterable[Segment], at_once: int) -> Iterator[Block]:
    """Yield blocks, of which only the latest `at_once` hold, counting the one being filled.

    Their buffers are used again, because fresh memory costs more than the parsing of what it holds.
    """
    buffers = cycle(np.empty(BLOCK_BYTES, np.uint8) for _ in range(at_once))
    block = None
    for segment in segments:
        if block is None or not block.takes(segment):
            if block:
                yield block
            size = len(segment.text)
            buffer = next(buffers) if size <= BLOCK_BYTES else np.empty(size, np.uint8)
            block = Block(buffer, segment.header)
        block.add(segment)
    if block:
        yield block
