"""A video's own words, without its channel's. Every rule sees one video, so none changes when another vanishes."""

import re
from collections.abc import Iterable, Sequence

from ...benchmark.text.words import sentences

_NOTICE = re.compile(
    r"""^\W*(?:
        (?:(?:please|also,?|and|do(?:n.t|\ not)\ forget\ to)\ )*subscribe(?:\ (?:to|for|now|here|on)\b|\W*$|\s*:)
        | abonnez-vous | (?:follow|like|find|join)\ (?:us|afp|ap|voa)\b | click\ here | originally\ published
        | you\ can\ license | for\ more\ (?:news|videos|on\ this) | (?:watch|read|see)\ more\s*(?::|at\b|here\b|videos)
        | copyright\ (?:\(c\)|©|\d{4}) | all\ rights\ reserved | duration\s*:\s*\d
    ) | ^\s*© | ^(?:\s*\#\w+)+\s*$ | https?:// | \bwww\.\w""",
    re.IGNORECASE | re.VERBOSE,
)
# What agencies put after the last sentence: the day, the kind of footage, hashtags.
_ENDING = re.compile(
    r"\s*\((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? ?\d{1,2}\)\.?$"
    r"|(?:^|(?<=[.!?\"”]))(?:\s*(?:IMAGES|SOUNDBITES?|STOCKSHOTS?|AND|FILE)\b)+\.?$"
    r"|(?<=[.!?\"”])(?:\s+#\w+)+$"
)
_INVISIBLE = re.compile("[\u200b\ufeff]")
_CHANNEL_TAGS = frozenset(
    {"web", "afp", "afptv", "news", "actu", "info", "feature", "reax", "ap", "voa", "video", "videos", "youtube"}
    | {"agence france presse", "agence france-presse", "afp news agency", "associated press", "voice of america"}
)
_INTERNAL_TAG = re.compile(r"[a-z]*\d{5,}|[0-9a-f]{16,}|apnews\w*|.* \([a-z]{2}\)", re.IGNORECASE)
_GRAPHIC = re.compile(r"\b(?:vid[eé]o ?|motion )graphi(?:cs?|es?)\b", re.IGNORECASE)
_ANIMATION = re.compile(
    r"^\W*(?:an? )?(?:3d |video |computer )?"
    r"(?:animat(?:ed|ion)\s*[]):|-]|animation (?:of|on|about|show|explain|illustrat)"
    r"|animated (?:video|map|graphic|explainer))|[.(:|-]\s*animation\W*$",
    re.IGNORECASE,
)
_ABOUT_FILMS = re.compile(r"\b(?:cinema|films?|movies?|festival|studios?|oscars?|cartoons?|anime)\b", re.IGNORECASE)


def clean_caption(description: str) -> str:
    """The description up to its first paragraph of notices, on one line."""
    kept: list[str] = []
    for paragraph in re.split(r"\n\s*\n", _INVISIBLE.sub("", description.replace("\r\n", "\n"))):
        lines = [" ".join(line.split()) for line in paragraph.splitlines()]
        cleaned = [_without_notices(line) for line in lines]
        has_notice = cleaned != lines
        # In a later paragraph, only a whole sentence before the notice is still the caption.
        if kept and has_notice and not cleaned[0].endswith((".", "!", "?", '"', "”")):
            break
        # A line that ends in a colon introduces the notice.
        kept += [line for line in cleaned if line and not (has_notice and line.endswith(":"))]
        if kept and has_notice:
            break
    caption = " ".join(kept)
    while (shorter := _ENDING.sub("", caption)) != caption:
        caption = shorter.rstrip()
    return caption if re.search(r"\w", caption) else ""


def clean_title(title: str) -> str:
    return re.sub(r"\s*\|\s*(?:AFP|AP|VOA)(?: \w+){0,2}$", "", " ".join(title.split()))


def clean_tags(tags: Iterable[str], channel: str) -> list[str]:
    distinct = dict.fromkeys(" ".join(tag.split()) for tag in tags)
    skipped = {*_CHANNEL_TAGS, channel.lower(), ""}
    return [tag for tag in distinct if tag.lower() not in skipped and not _INTERNAL_TAG.fullmatch(tag)]


def is_graphic(title: str, description: str, tags: Sequence[str]) -> bool:
    """A videographic or an animation, as opposed to news about animated films."""
    everything = " ".join([title, description, *tags])
    if _GRAPHIC.search(everything) or _ANIMATION.search(title) or _ANIMATION.search(clean_caption(description)):
        return True
    return any(tag.lower() in ("animation", "animated") for tag in tags) and not _ABOUT_FILMS.search(everything)


def _without_notices(line: str) -> str:
    parts = [part for sentence in sentences(line) for part in re.split(r"(?<=[.!?]) (?=https?://|www\.)", sentence)]
    for index, part in enumerate(parts):
        if _NOTICE.search(part):
            return " ".join(parts[:index])
    return line
