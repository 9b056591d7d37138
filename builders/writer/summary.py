"""What every build says about its rows, on the card and in the terminal."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...benchmark.dataset.manifest import Dropped, Manifest
from ...benchmark.errors import first_few
from ...benchmark.output.display import text_table
from ...benchmark.tasks.base import SPLITS, SplitName

log = logging.getLogger(__name__)

Table = tuple[Sequence[str], list[list[str]]]  # a header, and rows


def sizes_table(manifest: Manifest) -> Table:
    """The number of rows in each split of each config."""
    rows = []
    for name, config in manifest.configs.items():
        sizes = [config.splits[split].rows if split in config.splits else 0 for split in SPLITS]
        rows.append([name, *(f"{size:,}" for size in sizes)])
    return ("Config", *SPLITS), rows


def sizes_text(manifest: Manifest) -> str:
    return text_table(*sizes_table(manifest))


def statistics_table(manifest: Manifest) -> Table:
    """Each split's rows, with its groups in brackets, and figures on the text."""
    rows = []
    for name, config in manifest.configs.items():
        splits = [config.splits.get(split) for split in SPLITS]
        sizes = [f"{split.rows:,} ({split.groups:,})" if split else "0 (0)" for split in splits]
        text = config.statistics
        figures = (text.sentences, text.vocabulary, text.caption_words, text.context_words)
        rows.append([name, *sizes, *(f"{figure:,}" for figure in figures)])
    return ("Config", *SPLITS, "Sentences", "Vocabulary", "Words a caption", "Words of context"), rows


def drops_table(dropped: Iterable[Dropped]) -> Table:
    """How many rows each reason cost each config, with the first items."""
    rows = []
    for (config, reason), group in sorted(group_drops(dropped).items()):
        count = sum(each.rows for each in group)
        rows.append([config, reason, f"{count:,}", first_few([each.item for each in group], 2)])
    return ("Config", "Reason", "Rows", "Items"), rows


def group_drops(dropped: Iterable[Dropped]) -> dict[tuple[str, str], list[Dropped]]:
    """By config and reason."""
    groups = defaultdict(list)
    for each in dropped:
        groups[each.config, each.reason].append(each)
    return dict(groups)


def warn_of_drops(dropped: Iterable[Dropped]) -> None:
    """One warning for each config and reason, with the first item's detail."""
    for (config, reason), group in group_drops(dropped).items():
        items = first_few([each.item for each in group])
        log.warning("Left out of %s (%s): %s. %s", config, reason, items, group[0].detail)


def warn_of_empty_splits(config: str, splits: Mapping[SplitName, object], groups: str) -> None:
    """`groups` is the plural of what a split is made of, such as "films"."""
    if empty := [split for split in SPLITS if not splits.get(split)]:
        log.warning("%s has an empty %s split: none of its %s belongs there.", config, " and ".join(empty), groups)
