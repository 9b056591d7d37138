"""Knowing a run's training rows again in any dataset, by what they hold. Ids change, and unrelated rows share them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import captions_of
from ...benchmark.errors import first_few
from ...benchmark.files import value_hash
from ...benchmark.text.words import plain_words

# In words. Different clips share a short caption, such as "He nods", and now and then a stock sentence.
_SHORT = 3
_SENTENCE = 7
_UNIQUE = 15
# The same sentence is no chance once it happens to this share of a film's rows, or of the split's, and to this many.
_SHARE = 0.25
_FEW = 3


@dataclass(frozen=True)
class TrainedRows:
    ids: list[str]
    hashes: list[str] | None = None  # of their contents; a run before version 3 has none
    leaks: list[str] = field(default_factory=list)  # those that their dataset was built with


@dataclass(frozen=True)
class _Content:
    group: str
    proofs: list[str]  # hashes that only the same clip has
    hint: str | None  # a hash that another clip may have by chance


def content_hashes(split: Split, ids: Collection[str]) -> set[str]:
    rows = (row for view in _views(split) for key, row in view.items() if key in ids)
    return {each for row in rows for each in (*row.proofs, row.hint) if each}


def reference_hashes(references: Iterable[Sequence[str]]) -> set[str]:
    """Of texts that it learnt to write outside any dataset, such as summaries."""
    return {value_hash(_folded(captions)) for captions in references}


def find_leaks(model: str, trained: TrainedRows, split: Split, *, is_same_build: bool) -> list[str]:
    """A sentence if the run was trained on rows of this split, which is not one for training."""
    rows = f"of these {len(split):,} {split.name} rows"
    if trained.hashes is None:
        seen = [] if is_same_build else sorted({row["id"] for row in split.rows("id")}.intersection(trained.ids))
        sentence = (
            f"{model} was trained on rows with the ids of {len(seen):,} {rows} ({first_few(seen)}), and its run is "
            "too old to show whether they are the same clips."
        )
    else:
        known = frozenset(trained.hashes)
        found = {key for view in _views(split) for key in _seen(known, view, is_same_build=is_same_build)}
        seen = [row["id"] for row in split.rows("id") if row["id"] in found]
        sentence = f"{model} was trained on the video or the text of {len(seen):,} {rows} ({first_few(seen)})."
    return [sentence] if seen else []


def _views(split: Split) -> list[dict[str, _Content]]:
    """The rows by their inputs alone, since another dataset may hide or reword the references, and then whole."""
    kinds = [False] if split.name in split.manifest.hidden_splits else [False, True]
    return [_contents(split, has_references=kind) for kind in kinds]


def _seen(known: frozenset[str], contents: Mapping[str, _Content], *, is_same_build: bool) -> set[str]:
    seen = {key for key, row in contents.items() if not known.isdisjoint(row.proofs)}
    if not is_same_build:  # there, a row of another split is another clip unless there is proof
        groups = defaultdict(list)
        for key, row in contents.items():
            if row.hint:
                groups[row.group].append(key)
        whole_split = [key for key, row in contents.items() if row.hint]
        for keys in (*groups.values(), whole_split):
            alike = [key for key in keys if contents[key].hint in known]
            if len(alike) >= max(_FEW, _SHARE * len(keys)):
                seen.update(alike)
    return seen


def _contents(split: Split, *, has_references: bool) -> dict[str, _Content]:
    wanted = ("contexts", "video_url", "video_path", "video_start", "video_end")
    references = ("caption", "captions") if has_references else ()
    rows = split.rows("id", "group", *(name for name in (*wanted, *references) if name in split.columns))
    # A config with features has the hash of what they were computed from: the file's bytes and the span.
    sources = defaultdict(list)
    for entry in split.manifest.rows:
        config = split.manifest.configs.get(entry.config)
        if config and config.features and config.task == split.task.name and entry.split == split.name:
            sources[entry.id].append(entry.video)
    contexts = [value_hash(sorted(" ".join(text.lower().split()) for text in row["contexts"])) for row in rows]
    rows_with = Counter(contexts)

    contents = {}
    for row, context in zip(rows, contexts, strict=True):
        proofs: list[object] = [["source", source] for source in sources[row["id"]]]
        if row.get("video_url"):
            proofs.append(["url", row["video_url"]])
        place = [row.get(name) for name in ("video_path", "video_start", "video_end")]
        has_own_context = bool(row["contexts"]) and rows_with[context] == 1
        if has_references:
            captions = _folded(captions_of(row))
            words = sum(len(caption.split()) for caption in captions)
            if words >= _UNIQUE:
                proofs.append(captions)
            if has_own_context or (row["contexts"] and words > _SHORT):
                proofs.append([captions, context])
            if row.get("video_path"):
                proofs.append([captions, place])
            hint = value_hash(captions) if words >= _SENTENCE else None
        else:
            if row.get("video_path") and row["contexts"]:
                proofs.append([context, place])
            hint = context if has_own_context else None
        contents[row["id"]] = _Content(row["group"], [value_hash(proof) for proof in proofs], hint)
    return contents


def _folded(captions: Sequence[str]) -> list[str]:
    return sorted({" ".join(plain_words(caption)) for caption in captions})
