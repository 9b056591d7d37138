"""Which split a film is in. That depends on its id alone, never on which other films a build has."""

import csv
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import cast

from ...benchmark.tasks.base import SplitName
from ...benchmark.text.words import fold

_DISC = re.compile(r" (?:dis[ck]|cd|dvd) ?(?:one|two|three|four|[1-4ab])$|(?<=[a-z])\d$")


def title_of(film: str) -> str:
    """The title without number, articles or disc: 1040_The_Ugly_Truth and 3086_UGLY_TRUTH are one film."""
    words = " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"^\d{4}_", "", film))))
    return "".join(word for word in _DISC.sub("", words).split() if word not in ("the", "a", "an"))


def split_of(film: str) -> SplitName:
    title = title_of(film)
    if title in _listed():
        return cast(SplitName, _listed()[title]["split"])
    share = int(hashlib.sha256(title.encode()).hexdigest(), 16) / 2**256
    return "train" if share < 0.75 else "validation" if share < 0.85 else "test"


def group_of(film: str) -> str:
    """The id that stands for the film: the first in the table with its title, or else its own."""
    return _listed().get(title_of(film), {"film": film})["film"]


def is_upstream(film: str) -> bool:
    """Whether the paper's list has a screenplay for this id."""
    return any(row["film"] == film for row in split_table())


@cache
def split_table() -> list[dict[str, str]]:
    """The paper's 92 ids. The genres are model-labelled, and served only to balance the splits."""
    lines = files(__package__).joinpath("splits.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


@cache
def _listed() -> dict[str, dict[str, str]]:
    return {title_of(row["film"]): row for row in reversed(split_table())}
