"""What would make scores too high: one source in two splits, and a reference that a model can copy from its inputs."""

import logging
from collections.abc import Callable, Iterator
from functools import partial

from ..benchmark.dataset.manifest import Dropped, Row, captions_of
from ..benchmark.errors import first_few
from ..benchmark.tasks.base import SPLITS, SplitName
from ..benchmark.text.quotations import Quotations
from .base import Build, Config, LazyRows
from .writer.summary import warn_of_drops

log = logging.getLogger(__name__)


def separate_splits(configs: list[Config], build: Build, *, allow: bool) -> list[Config]:
    """Rows of one origin stay in the last split that has any, so the test rows are never touched."""
    last: dict[str, tuple[SplitName, str]] = {}  # by origin: that split, and one of its rows
    for split in SPLITS:
        for config in configs:
            last |= {build.origin(row): (split, row["id"]) for row in config.splits.get(split, ())}

    def stays(split: SplitName, row: Row) -> bool:
        return last[build.origin(row)][0] == split

    crossing = []
    for config in configs:
        for split, rows in config.splits.items():
            for row in rows:
                if not stays(split, row):
                    other_split, other = last[build.origin(row)]
                    detail = f"It has the {build.origin_kind} of the {other_split} row {other}. --allow-leaks keeps it."
                    crossing.append(Dropped(row["id"], config.name, 1, "leak", detail))
    _note(build, crossing, f"Rows that share their {build.origin_kind} with a row of a later split", allow=allow)
    if allow or not crossing:
        return configs
    return [kept for config in configs if (kept := _filtered(config, stays)).splits]


def _filtered(config: Config, stays: Callable[[SplitName, Row], bool]) -> Config:
    def rows(split: SplitName) -> Iterator[Row]:
        return filter(partial(stays, split), config.splits[split])

    return Config(config.task, {split: LazyRows(partial(rows, split)) for split in config.splits if any(rows(split))})


def cut_references(config: Config, build: Build, *, allow: bool) -> Config:
    """Cut from each row's inputs the sentences that quote its own references, or any validation or test row's."""
    splits = {split: list(rows) for split, rows in config.splits.items()}
    held_out = [row for split in splits if split != "train" for row in splits[split]]
    quotations = Quotations(caption for row in held_out for caption in captions_of(row))
    columns = [each.name for each in config.task.columns if each.role == "input" and each.type in ("string", "strings")]
    detail = "The sentences that quote it were cut from the row's inputs. --allow-leaks keeps them."
    quoting = []
    for row in (row for rows in splits.values() for row in rows):
        cut = {name: _cut(row[name], partial(quotations.cut_from, own=captions_of(row))) for name in columns}
        if any(cut[name] != row[name] for name in columns):
            quoting.append(Dropped(row["id"], "contexts", 1, "holds a reference", detail))
            row |= {} if allow else cut
    _note(build, quoting, "Rows whose inputs quote a reference, which a model can copy", allow=allow)
    return Config(config.task, splits)


def _cut(value: str | list[str] | None, cut: Callable[[str], str]) -> object:
    if isinstance(value, list):
        return [kept for text in value if (kept := cut(text)) or not text]
    return value and cut(value)


def _note(build: Build, leaking: list[Dropped], title: str, *, allow: bool) -> None:
    if not allow:
        build.dropped += leaking
        warn_of_drops(leaking)
    elif ids := list(dict.fromkeys(row.item for row in leaking)):
        build.leaks.append(f"{title}: {len(ids):,}.")
        log.warning("%s: %s. Scores on this dataset will say so.", title, first_few(ids))
