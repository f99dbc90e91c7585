"""Cutting people's page views into sessions.

One sort puts each session's views together, and the rest is sums over those runs, which takes a
fraction of the time of SQL's windows.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from linkselector.logs.texts import Flags, Numbers

TIMEOUT = 30 * 60
_NO_PAGE = -1
_BURST = 3
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)


@dataclass(frozen=True)
class Sessions:
    sessions: pa.Table
    """One row per session, numbered from 1 by its start: visitor, start, given and seconds."""
    page_views: pa.Table
    """One row per view: session, page, referrer, piece, and whether it is part of a `burst`."""
    viewed: tuple[int, int] | None
    """The times of the first and last view, whichever session they belong to."""


def cut_sessions(views: pa.Table, start: float, end: float, names: pa.ChunkedArray) -> Sessions:
    """Return the sessions that start in [start, end). sql/logs/views.sql describes `views`."""
    order = _order(views["visitor"].to_numpy(), views["time"].to_numpy())
    view = {name: views[name].to_numpy().take(order) for name in views.column_names}
    time, page, given, piece = view["time"], view["page"], view["given"], view["piece"]
    opens = _changes(view["visitor"]) | ((np.diff(time, prepend=0) > TIMEOUT) & ~given)
    firsts, run = np.flatnonzero(opens), opens.cumsum() - 1
    saw_root = np.logical_or.reduceat(page == pc.index(names, "/").as_py(), firsts).take(run)
    referrer = np.where(view["doubtful"] & ~saw_root, _NO_PAGE, view["referrer"])
    second = (opens | _changes(time)).cumsum()
    counted = ~piece & ~given
    burst = counted & (np.bincount(second, counted).take(second) >= _BURST)

    # Sessions that start together are ordered by what they viewed, never by a keyed hash.
    mixed = ((page.astype(np.int64) + 1) << 32 | referrer + 1).view(np.uint64) * _MIXER
    content = np.add.reduceat((mixed ^ mixed >> 29) * _MIXER, firsts)
    starts = time.take(firsts)
    runs = np.flatnonzero((starts >= start) & (starts < end))
    runs = runs[_order(starts[runs], (content[runs] >> 16).view(np.int64))]
    numbers = np.zeros(len(firsts), np.int64)
    numbers[runs] = np.arange(1, len(runs) + 1)

    sessions = {
        "session": numbers[runs],
        "visitor": view["visitor"][firsts[runs]],
        "start": starts[runs],
        "given": given[firsts[runs]],
        "seconds": (np.maximum.reduceat(time, firsts) - starts)[runs],
    }
    columns = {"page": page, "referrer": referrer, "piece": piece, "burst": burst}
    session = numbers.take(run)
    kept = session > 0
    page_views = {name: column[kept] for name, column in ({"session": session} | columns).items()}
    viewed = (int(time.min()), int(time.max())) if len(time) else None
    return Sessions(pa.table(sessions), pa.table(page_views), viewed)


def write_views(page_views: pa.Table, names: pa.ChunkedArray, path: Path) -> None:
    """Write each distinct session, page and referrer, in that order, with the pages' names."""
    columns = [page_views[name].to_numpy() for name in ("session", "page", "referrer")]
    order = _order(*columns)
    rows = order[_changes(*(column.take(order) for column in columns))]
    session, page, referrer = (column.take(rows) for column in columns)
    table = {"session": session, "page": _named(page, names), "referrer": _named(referrer, names)}
    pq.write_table(
        pa.table(table),
        path,
        use_dictionary=["page", "referrer"],
        column_encoding={"session": "DELTA_BINARY_PACKED"},
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=False,
        store_schema=False,
    )


def _named(pages: Numbers, names: pa.ChunkedArray) -> pa.DictionaryArray:
    """Name pages, from a dictionary of those alone: it is written whole."""
    used = np.bincount(pages + 1, minlength=len(names) + 1)[1:] > 0
    places = np.append(used.cumsum() - 1, 0).astype(np.int32).take(pages)
    return pa.DictionaryArray.from_arrays(
        places, names.filter(used).combine_chunks(), mask=pages == _NO_PAGE
    )


def _order(*keys: Numbers) -> Numbers:
    """Sort by several keys, the first foremost. In 16-bit digits, NumPy takes linear time."""
    if not len(keys[0]):
        return np.arange(0)
    spans = [key - key.min() for key in reversed(keys)]
    digits = [
        (span >> shift).astype(np.uint16)
        for span in spans
        for shift in range(0, max(1, int(span.max()).bit_length()), 16)
    ]
    return np.lexsort(digits)


def _changes(*columns: Numbers) -> Flags:
    """Mark each row that differs from the one before."""
    changes = np.ones(len(columns[0]), bool)
    changes[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return changes
