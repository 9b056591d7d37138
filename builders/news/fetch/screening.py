"""Telling an article from what sites send in its place with status 200: a wall, an error page or a front page."""

import re
from urllib.parse import unquote, urlsplit

from ..pages import Page

_WALL_WORD = re.compile(
    r"g?log[io]n|sign(?:in|on|up)|o?auth(?:orize|enticate)?|sso|(?:my)?accounts?|regist(?:er|ration)"
    r"|\w*consent|cookies?|gdpr|privacy|guce|subscri(?:be|ptions?)|(?:pay|reg|cookie)wall|captcha|challenge"
)
_ERROR_WORD = re.compile(r"404|(?:page)?notfound|errors?")
_NOT_A_NAME = re.compile(r"index|default|amp|print")  # last parts of a path that do not name the article
_DECLARES_ARTICLE = re.compile(rb"""["']article["']|"\w*Article"|article:published_time""")

# A title counts only as a whole, apart from the site's name: "Access denied to inspectors" is a headline.
_TITLE_SEPARATOR = re.compile(r"\s[-|–—·]\s|:\s")
_WALL_TITLE = re.compile(
    r"(?:please )?(?:log|sign) ?(?:in|on|up)(?: (?:to|or|required)\b.*)?|subscribe(?: to (?:read|continue).*| now)?"
    r"|before you continue.*|(?:cookie )?consent|we value your privacy|your privacy(?: choices)?"
    r"|(?:403 )?forbidden|access (?:is )?denied|just a moment|attention required|are you a (?:robot|human)"
)
_ERROR_TITLE = re.compile(r"(?:error )?404(?: error)?|(?:404 )?(?:page |article )?not found|error")

# An article may quote any of these, so they count only in a text that is too short to be one.
_MAX_NOTICE_LENGTH = 800  # characters
_WALL_TEXT = re.compile(
    r"(?:log ?in|sign ?in|subscribe|register|create an account)\b[^.!?]{0,60}\bto (?:continue|keep reading|read)"
    r"|(?:please|you must|you need to) (?:log|sign) ?in|forgot(?:ten)? your password|already a subscriber"
    r"|(?:we|site|partners) uses? cookies|accept (?:all )?cookies|enable (?:javascript|js|cookies)"
    r"|(?:verify|confirm)(?: that)? you are (?:a )?human|checking your browser"
)
_ERROR_TEXT = re.compile(
    r"page (?:you(?:.re| are| were)? (?:looking for|requested) )?"
    r"(?:(?:cannot|can.t|could not) be found|(?:was )?not found|does not exist|no longer exists)"
)


class Refused(Exception):
    """The outlet will not give us the article."""


class Missing(Exception):
    """The address no longer leads to the article. That is certain only where the site's status says so."""

    def __init__(self, reason: str, *, is_certain: bool = False) -> None:
        super().__init__(reason)
        self.is_certain = is_certain


def check_destination(asked: str, reached: str, html: bytes) -> None:
    """Raise unless the redirects, if there were any, ended at the article."""
    if _place(asked) == _place(reached):
        return
    destination = urlsplit(reached)
    place = f"{destination.netloc}{destination.path}"
    old_parts = _parts(asked)
    new_parts = [part for part in _parts(reached) if part not in old_parts]
    new_labels = set(_labels(reached)) - set(_labels(asked))
    if _any_is(_WALL_WORD, [*new_parts, *new_labels]):
        raise Refused(f"it redirects to a login or consent page, {place}")
    if _keeps_its_name(asked, reached):
        return
    if _any_is(_ERROR_WORD, new_parts):
        raise Missing(f"it redirects to an error page, {place}")
    # A wall carries the way back in its query.
    if old_parts and "/".join(old_parts) in unquote(unquote(destination.query)).lower():
        raise Refused(f"it redirects to a page that stands before the article, {place}")
    if not new_parts:
        raise Missing(f"it redirects to a front page, {place}")
    if not _DECLARES_ARTICLE.search(html) and html.count(b"<article") != 1:
        raise Refused(f"it redirects to {place}, which is not marked as an article")


def check_content(page: Page) -> None:
    """Raise if the page says that it is something else than an article."""
    titles = [part.strip(" .!?…") for part in _TITLE_SEPARATOR.split(page.title.lower())]
    notice = page.text.lower() if len(page.text) <= _MAX_NOTICE_LENGTH else ""
    if any(map(_ERROR_TITLE.fullmatch, titles)) or _ERROR_TEXT.search(notice):
        raise Missing("the page says that it was not found")
    if any(map(_WALL_TITLE.fullmatch, titles)) or _WALL_TEXT.search(notice):
        raise Refused("the page asks for a login, consent or a browser")


def _place(url: str) -> tuple[str | None, list[str], str]:
    return urlsplit(url).hostname, _parts(url), urlsplit(url).query


def _labels(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")


def _parts(url: str) -> list[str]:
    """Those of the path, without a file's extension."""
    path = re.sub(r"\.[a-z]{3,5}$", "", unquote(urlsplit(url).path).lower())
    return [part for part in path.split("/") if part and not _NOT_A_NAME.fullmatch(part)]


def _any_is(pattern: re.Pattern[str], parts: list[str]) -> bool:
    """A part of over two words is a headline, which may well hold the word."""
    for part in parts:
        words = re.findall(r"[^\W_]+", part)
        if len(words) <= 2 and any(map(pattern.fullmatch, [*words, "".join(words)])):
            return True
    return False


def _keeps_its_name(asked: str, reached: str) -> bool:
    """The last part of the path, or a long number in it, names an article. Where there is a query, that must stay."""
    old_parts = _parts(asked)
    new_path = "/".join(_parts(reached))
    if urlsplit(asked).query not in urlsplit(reached).query:
        return False
    if old_parts[-1:] == _parts(reached)[-1:]:
        return True
    return any(number in new_path for number in re.findall(r"\d{6,}", "/".join(old_parts)))
