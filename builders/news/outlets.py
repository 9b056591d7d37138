"""Which addresses are an outlet's, and which of them are one article."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from ...benchmark.errors import InputError

_DOMAINS = {"bbc": ("bbc.co.uk", "bbc.com"), "cnn": ("cnn.com",), "nyt": ("nytimes.com",)}
DEFAULT_OUTLETS = tuple(domain for domains in _DOMAINS.values() for domain in domains)
_TRACKING = re.compile(r"(?:utm_\w+|ref|smid|ocid|fbclid)=")


def read_outlets(outlets: str | Sequence[str]) -> tuple[str, ...]:
    """Domains, from domains, sites' addresses, or bbc, cnn and nyt."""
    text = outlets if isinstance(outlets, str) else ",".join(outlets)
    names = re.findall(r"[^\s,;]+", text.lower())
    sites = [re.sub(r"^(?:https?://)?(?:www\.)?|(?::\d+)?/?$", "", name) for name in names]
    domains = tuple(domain for site in sites for domain in _DOMAINS.get(site, [site]))
    if not domains or not all(re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", domain) for domain in domains):
        raise InputError(f"The outlets {outlets!r:.100} are not domains. Give them as in bbc.co.uk,theguardian.com.")
    return domains


def article_address(url: str, outlets: Sequence[str]) -> str | None:
    """The address without what only tracks the reader; None if it is another site's, or a front page."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _is_of(parts.hostname, outlets):
        return None
    # The paper's outlets name an article by its path alone. Others may do it in the query.
    fields = [] if _is_of(parts.hostname, DEFAULT_OUTLETS) else parts.query.split("&")
    query = "&".join(field for field in fields if not _TRACKING.match(field))
    if not query and not parts.path.strip("/"):
        return None
    return parts._replace(query=query, fragment="").geturl()


def article_key(url: str) -> str:
    """The same for an article's secure, mobile and international addresses."""
    bare = re.sub(r"^https?://(?:(?:www|m|mobile|edition|us)\.)?|/(?:index\.html)?$", "", url)
    return re.sub(r"^bbc\.com/", "bbc.co.uk/", bare)


def outlet_of(url: str, outlets: Sequence[str]) -> str:
    """The one of the `outlets` that an address belongs to, or else its own site."""
    site = article_key(url).partition("/")[0]
    return next((domain for domain in outlets if _is_of(site, [domain])), site)


def forbidding_datasets(outlets: Sequence[str]) -> list[str]:
    """Those whose robots.txt says, in a comment for people, that their text is not for building data sets."""
    return [domain for domain in outlets if _is_of(domain, _DOMAINS["bbc"] + _DOMAINS["nyt"])]


def _is_of(host: str | None, domains: Sequence[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)
