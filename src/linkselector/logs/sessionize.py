"""The sessionize stage: from stored hits to people's sessions, with all lines accounted for."""

import logging
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkselector.database import Connection, connect, run_sql
from linkselector.files import SUMMARY
from linkselector.logs import period, quality
from linkselector.logs.addresses import CLOUDFLARE, PRIVATE, AddressKeys
from linkselector.logs.agents import describe_agents
from linkselector.logs.columns import THREADS
from linkselector.logs.formats import IIS
from linkselector.logs.loading import MARGIN, Loader, joined, numbered
from linkselector.logs.parts import SCHEMA
from linkselector.logs.store import Catalogue, Store, open_store, read_catalogue
from linkselector.logs.summary import Period, SessionSummary
from linkselector.logs.targets import describe_referrers, describe_targets
from linkselector.pages import PageKeys
from linkselector.progress import progress
from linkselector.settings.logs import SessionSettings

TIMEOUT = timedelta(minutes=30)
_OUTPUTS = ("sessions", "views", "visited", "failures")

logger = logging.getLogger(__name__)


def stored_span(store: Path) -> tuple[datetime, datetime] | None:
    """Return the time of the first stored line and the moment after the last, strays aside."""
    return period.span(read_catalogue(store).parts)


def sessionize(store: Path, settings: SessionSettings, out: Path) -> None:
    """Write the period's sessions, views, visited pages and failures, and their summary."""
    with open_store(store) as opened, connect(opened.folder) as database:
        bounds = period.wanted(opened.catalogue.parts, settings)
        limits = {"start": bounds[0].timestamp(), "end": bounds[1].timestamp()}
        addresses = AddressKeys(opened.key)
        with progress("Finding people's sessions", total=3) as advance:
            fates = _load(database, opened, bounds, settings)
            advance(1)
            _judge(database, addresses, settings)
            advance(1)
            run_sql(database, "logs/sessions.sql", timeout=TIMEOUT.total_seconds(), **limits)
            seen = database.execute("SELECT first, last FROM viewed").fetchall()[0]
            covered = period.clipped(bounds, seen, settings)
            run_sql(
                database,
                "logs/outputs.sql",
                split=covered.split.timestamp(),
                iis=IIS,
                **{name: str(out / f"{name}.parquet") for name in _OUTPUTS},
            )
        fates.update(dict(run_sql(database, "logs/fates.sql", **limits).fetchall()))
        summary = _summarize(database, opened.catalogue, fates, covered, addresses, settings)
    summary.write(out / SUMMARY)
    logger.info("Found %d sessions with %d page views.", summary.sessions, summary.page_views)


def _load(
    database: Connection, store: Store, bounds: tuple[datetime, datetime], settings: SessionSettings
) -> Counter[str]:
    """Give the SQL the hits around the period, and the facts of each target, referrer and agent.

    Returns the period's lines that it needn't see, by reason.
    """
    start, end = bounds
    paths = store.paths(p for p in store.catalogue.parts if p.touches(start - MARGIN, end + MARGIN))
    loader = Loader(start, end, PageKeys(settings).host_names)
    with ThreadPoolExecutor(THREADS) as threads:
        pieces = [piece for some in threads.map(loader.load_part, paths) for piece in some]
        pieces = pieces or [loader.load(pa.RecordBatch.from_pylist([], SCHEMA))]
        agents = threads.submit(describe_agents, loader.agents.texts())
        targets = describe_targets(loader.targets.texts(), settings)
        feeds = np.asarray(pc.equal(targets["kind"], "feed").fill_null(False))
        referrers = describe_referrers(loader.referrers.texts(), settings)
        loaded = joined(list(threads.map(partial(loader.without_feeds, feeds=feeds), pieces)))
    database.register("target_facts", numbered(targets, "target"))
    database.register("referrer_facts", numbered(referrers, "referrer"))
    database.register("agent_facts", numbered(agents.result(), "agent"))
    database.register("hits", loaded.hits)
    database.register("clients", loaded.clients)
    database.register("referrals", loaded.referrals or pa.table({"referrer": [""], "lines": [0]}))
    return loaded.dropped


def _judge(database: Connection, addresses: AddressKeys, settings: SessionSettings) -> None:
    """Give each request the reason why it is no person's page view, if there is one."""
    named = {"peer": (), "cloudflare": CLOUDFLARE}
    proxies = [each for proxy in settings.proxy for each in named.get(proxy, [proxy])]
    run_sql(
        database,
        "logs/visitors.sql",
        proxies=addresses.pattern([*PRIVATE, *proxies]),
        trust_peer="peer" in settings.proxy,
        excluded=addresses.pattern(settings.exclude_address),
        device=settings.device,
    )
    run_sql(database, "logs/requests.sql")
    database.unregister("hits")
    run_sql(database, "logs/robots.sql")
    run_sql(database, "logs/embedded.sql")


def _summarize(
    database: Connection,
    catalogue: Catalogue,
    fates: Counter[str],
    covered: Period,
    addresses: AddressKeys,
    settings: SessionSettings,
) -> SessionSummary:
    fates["unreadable"] = sum(part.unreadable for part in catalogue.parts)
    fates["outside_period"] = catalogue.lines - fates.total()
    page_views = fates.pop("page_view", 0)
    dropped = dict(sorted((+fates).items(), key=lambda fate: (-fate[1], fate[0])))
    days = quality.daily_sessions(database, covered, settings.zone)
    missing, thin = quality.missing_and_thin(days, covered, settings.zone)
    signs = quality.signs(database, covered)
    return SessionSummary(
        lines=catalogue.lines,
        page_views=page_views,
        dropped=dropped,
        sessions=signs.sessions,
        training_sessions=signs.sessions - signs.held_out,
        held_out_sessions=signs.held_out,
        period=covered,
        daily_sessions=days,
        missing_days=missing,
        thin_days=thin,
        proxy=quality.likely_proxy(database, addresses),
        likely_site=signs.likely_site,
        has_referrers=signs.has_referrers,
        notes=list(quality.notes(signs, missing, thin, settings)),
    )
