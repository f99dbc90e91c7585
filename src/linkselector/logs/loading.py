"""Reading the stored hits around a period as numbers, with each distinct text listed once.

Most lines are for assets and feeds. They leave only a count and a mark on their client, so that
the SQL gets a fraction of the rows, and next to no text.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkselector.logs.coded import Coded, Numbering, combinations
from linkselector.logs.parts import read_part
from linkselector.logs.targets import ASSET
from linkselector.logs.texts import Flags, Numbers

# How far outside the period hits are read, to follow the sessions that cross its ends.
MARGIN = timedelta(days=1)
_CLIENT = ("address", "forwarded", "agent", "session", "format")
_TEXTS = (*_CLIENT, "host", "method", "target", "referrer", "purpose")


@dataclass(frozen=True)
class Piece:
    """What some stored lines come to. sql/logs/requests.sql and visitors.sql name the columns."""

    hits: pa.Table
    clients: pa.Table
    referrals: pa.Table | None
    """The lines of each referrer, unless one is on the site."""
    dropped: Counter[str]


@dataclass(frozen=True)
class Loader:
    start: datetime
    end: datetime
    hosts: Sequence[str]
    targets: Numbering = field(default_factory=Numbering)
    referrers: Numbering = field(default_factory=Numbering)
    agents: Numbering = field(default_factory=Numbering)

    def load_part(self, path: str) -> list[Piece]:
        return [self.load(stored) for stored in read_part(path, ["time", "status", *_TEXTS])]

    def load(self, stored: pa.RecordBatch) -> Piece:
        """Reduce stored lines to the hits that may be for the site's pages, and their clients."""
        text = {name: Coded.of(stored[name]) for name in _TEXTS}
        time = stored["time"].cast(pa.int64()).fill_null(-1 << 62).to_numpy() // 1_000_000
        near, inside = self._within(time, MARGIN), self._within(time)
        given = text["session"].where(pc.is_valid)
        asset = text["target"].matches(ASSET) & ~given
        own = pa.array([*self.hosts, None])
        other_host = ~text["host"].where(partial(pc.is_in, value_set=own))
        rows = np.flatnonzero(near & ~asset & ~other_host)

        client, examples = combinations([text[name] for name in _CLIENT])
        refers = text["referrer"].where(pc.is_valid)
        clients = {name: text[name][examples].texts() for name in _CLIENT if name != "agent"} | {
            "agent": self.agents(text["agent"][examples]),
            "loads_assets": _any(client, near & asset, len(examples)),
            "sends_referrers": _any(client, near & refers, len(examples)),
            "near": _any(client, near, len(examples)),
        }
        hosts = "|".join(map(re.escape, self.hosts))
        on_site = text["referrer"].only(rf"(?i)^https?://(?:www\.)?(?:{hosts})(?:$|[/:?#])")
        purpose = text["purpose"][rows]
        hits = {
            "time": time.take(rows),
            "client": client.take(rows),
            "target": self.targets(text["target"][rows]),
            "referrer": self.referrers(on_site[rows]),
            "status": stored["status"].take(rows),
            "given": given.take(rows),
            "is_get": text["method"][rows].matches("^GET$"),
            "prefetch": purpose.matches("(?i)prefetch|prerender"),
            "internal": purpose.matches("^internal$"),
        }
        referrals = pa.table({"referrer": text["referrer"].values, "lines": text["referrer"].counts()})
        dropped = Counter(
            other_host=int(np.count_nonzero(inside & other_host)),
            asset=int(np.count_nonzero(inside & asset & ~other_host)),
        )
        foreign = on_site.values.null_count == len(on_site.values)
        return Piece(pa.table(hits), pa.table(clients), referrals if foreign else None, dropped)

    def without_feeds(self, piece: Piece, feeds: Flags) -> Piece:
        """Count out the successful requests for the targets that `feeds` marks."""
        hits = piece.hits
        plain = pc.and_not(pc.less(hits["status"], 400), pc.or_(hits["given"], hits["internal"]))
        feed = feeds.take(hits["target"].to_numpy()) & plain.to_numpy()
        lines = int(np.count_nonzero(feed & self._within(hits["time"].to_numpy())))
        kept = hits.take(np.flatnonzero(~feed)) if feed.any() else hits
        return Piece(kept, piece.clients, piece.referrals, piece.dropped + Counter(feed=lines))

    def _within(self, time: Numbers, margin: timedelta = timedelta()) -> Flags:
        start, end = (math.ceil(t.timestamp()) for t in (self.start - margin, self.end + margin))
        return (time >= start) & (time < end)


def joined(pieces: Sequence[Piece]) -> Piece:
    """Put pieces together, numbering their clients in turn."""
    firsts = np.cumsum([0, *(len(piece.clients) for piece in pieces)]).tolist()
    hits = [
        piece.hits.set_column(1, "client", [piece.hits["client"].to_numpy() + first])
        for piece, first in zip(pieces, firsts, strict=False)
    ]
    clients = pa.concat_tables(piece.clients for piece in pieces)
    referrals = [piece.referrals for piece in pieces if piece.referrals is not None]
    return Piece(
        pa.concat_tables(hits),
        numbered(clients, "client"),
        pa.concat_tables(referrals) if len(referrals) == len(pieces) else None,
        sum((piece.dropped for piece in pieces), Counter()),
    )


def numbered(table: pa.Table, name: str) -> pa.Table:
    """Give a table a column of its row numbers."""
    return table.append_column(name, [np.arange(len(table), dtype=np.int32)])


def _any(groups: Numbers, flags: Flags, size: int) -> Flags:
    """Say of each group whether one of its rows is flagged."""
    found = np.zeros(size + 1, bool)
    found[(groups + 1) * flags] = True
    return found[1:]
