"""What tells a reader which clip an item is: its film's title, and where it can be watched."""

from collections.abc import Mapping

from ..benchmark.formats.references import References
from ..benchmark.output.pages import video_link

TITLE = "film_title"
URL = "video_url"


def group_titles(references: References) -> dict[str, str]:
    """Of those groups that have one."""
    titles = _column(references, TITLE)
    return {item.group: str(titles[item.id]) for item in references.items if item.group and titles.get(item.id)}


def clip_links(references: References) -> dict[str, str]:
    """By id, for those items whose video was published."""
    urls = _column(references, URL)
    starts = _column(references, "video_start")
    links = {item.id: video_link(urls.get(item.id), starts.get(item.id)) for item in references.items}
    return {key: link for key, link in links.items() if link}


def _column(references: References, name: str) -> Mapping[str, object]:
    return references.read_column(name) if name in references.columns else {}
