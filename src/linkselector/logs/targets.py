"""What a request is for, going by its URL alone, and which page a target or referrer names."""

from fnmatch import fnmatchcase
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from linkselector.pages import PageKeys
from linkselector.settings.logs import SessionSettings

ASSET = (
    r"(?i)^[^?]*\.(?:css|m?js|map|json|wasm|webmanifest|xslt?|htc|axd|swf|class|jar"
    r"|a?png|jpe?g|gif|webp|avif|heic|svgz?|ico|cur|bmp|tiff?|woff2?|[ot]tf|eot"
    r"|mp[34]|m4[asv]|webm|og[gv]|mov|avi|wm[av]|flv|wav|m3u8|mpd|ts|vtt)(?:$|[?;#])"
    r"|^/+(?:_next|_nuxt|_image|cdn-cgi)(?:$|[/?])|/load\.php\?"
)
_DOCUMENT = (
    r"(?i)^[^?]*\.(?:pdf|docx?|xlsx?|pptx?|od[pst]|rtf|txt|csv|epub|zip|t?gz|dmg|exe)(?:$|\?)"
)
# The first that matches is a target's kind.
_KINDS = {
    "asset": ASSET,
    "robots_txt": r"^/+robots\.txt(?:$|\?)",
    "probe": r"/\.(?:env|git|svn|hg|aws|ssh|ht(?:access|passwd)|ds_store)\b|wp-config|/etc/passwd"
    r"|/vendor/phpunit/",
    "feed": r"^[^?]*(?:\.(?:rss2?|atom|rdf|xml|xml\.gz|ics|opml)|/feed(?:/rss2?|/atom)?/?)(?:$|\?)"
    r"|^/+(?:(?:\w+/)?rss2?|atom)(?:\.php|/)?(?:$|\?)|[?&](?:feed=|format=(?:rss|atom|feed))"
    r"|^/+(?:\.well-known/|(?:ads|app-ads|humans|llms|security)\.txt)",
    "admin": r"^[^?]*/(?:wp-admin|wp-json|(?:wp-login|wp-cron|xmlrpc)\.php|phpmyadmin"
    r"|shibboleth\.sso)(?:$|[/?])|[?&]wc-ajax="
    r"|^/+(?:[a-z]{2}/)?(?:(?:users?|accounts?|auth|cas)/)?"
    r"(?:admin|administrator|log-?(?:in|on|out|off)|sign[-_]?(?:in|out)|oauth2?|saml2?|sso)"
    r"(?:\.\w+)?(?:$|[/?])"
    r"|^/+(?:healthz|livez|readyz|_health|health-?check|server-status|nginx_status)/?(?:$|\?)",
}


def describe_targets(targets: pa.Array, settings: SessionSettings) -> pa.Table:
    """Give each distinct target its key, its kind if it is no page, and the filters' verdict."""
    keys = PageKeys(settings)
    pages = [target and keys.logged(target) for target in targets.to_pylist()]
    names = pa.array(pages, pa.string())
    matches = [pc.match_substring_regex(names, rule, ignore_case=True) for rule in _KINDS.values()]
    return pa.table(
        {
            "hash_route": pc.match_substring_regex(targets, "#!?/"),
            "kind": pc.case_when(pc.make_struct(*matches), *_KINDS),
            "page": names,
            "document": pc.match_substring_regex(names, _DOCUMENT),
            "excluded": pa.array([_excluded(page or "", settings) for page in pages], pa.bool_()),
        }
    )


def describe_referrers(referrers: pa.Array, settings: SessionSettings) -> pa.Table:
    """Give each distinct referrer its page key, if it is on the site.

    A browser cuts a referrer to its origin when it leaves that origin, so a bare origin other than
    the homepage's is `doubtful`: it may stand for any page.
    """
    keys = PageKeys(settings)
    urls = referrers.fill_null("").to_pylist()
    pages = [
        keys.logged(url.removeprefix(keys.origin))
        if url.startswith(keys.origin + "/")
        else url and keys.key(url) or None
        for url in urls
    ]
    doubtful = [url.rstrip("/").count("/") == 2 and url.rstrip("/") != keys.origin for url in urls]
    return pa.table(
        {
            "page": pa.array(pages, pa.string()),
            "doubtful": pa.array(doubtful, pa.bool_()),
        }
    )


def _excluded(page: str, settings: SessionSettings) -> bool:
    if settings.include_path and not _matches(page, settings.include_path):
        return True
    return bool(settings.exclude_path) and _matches(page, settings.exclude_path)


def _matches(page: str, globs: list[str]) -> bool:
    return any(fnmatchcase(unquote(page), unquote(glob)) for glob in globs)
