"""What a run of `fetch_articles` did, in all and for each outlet."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from ....benchmark.output.display import text_table

Status = Literal["saved", "refused", "disallowed", "lost", "failed", "not asked"]


@dataclass
class ArticleFetch:
    """Addresses by what became of them."""

    downloaded: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # dead, disallowed or without text
    failed: dict[str, str] = field(default_factory=dict)  # pages and catalogues that the next run tries again
    refused: dict[str, str] = field(default_factory=dict)  # by the outlet, with a status or a login page
    outlets: dict[str, Counter[Status]] = field(default_factory=dict)  # how many pages of each came to what
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        totals = (
            f"{len(self.downloaded):,} downloaded, {len(self.present):,} already there, {len(self.refused):,} refused, "
            f"{len(self.skipped):,} dead, disallowed or without text, {len(self.failed):,} to retry."
        )
        if not self.outlets:
            return totals
        header = ("Outlet", "Saved", "Refused", "Disallowed", "Dead or empty", "To retry", "Not asked")
        rows = [_outlet_row(outlet, counts) for outlet, counts in sorted(self.outlets.items())]
        return f"{totals}\n\n{text_table(header, rows)}"


def _outlet_row(outlet: str, counts: Counter[Status]) -> list[object]:
    share = counts["refused"] / (counts.total() - counts["not asked"])
    refused = f"{counts['refused']} ({share:.0%})"
    return [outlet, counts["saved"], refused, *(counts[key] for key in ("disallowed", "lost", "failed", "not asked"))]
