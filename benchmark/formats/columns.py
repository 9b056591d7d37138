"""Which column of a file holds its ids, and which its captions.

A column is judged by its name and by what it holds. Where that leaves two readings, the file is refused with the
option that chooses between them.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError, first_few
from .cells import id_or_none
from .ids import respellings
from .objects import Row
from .options import NO_ID
from .tables import column_name

USUAL_IDS = ("id", "image_id", "video_id", "clip_id")
_CLIPS = (*USUAL_IDS[1:], "image", "image_path", "file_name", "video", "video_path", "clip")
GROUP_COLUMNS = ("group", "film", "film_id", "movie", "movie_id", "imdbid_pe", "imdbid", "imdb_id")  # the first counts
FILM_COLUMNS = (*GROUP_COLUMNS, "vid", "video", "video_id", "cmd_filename")


_ID = re.compile(
    r"(?:\w+_)?(?:ids?|uid|uuid|guid|vid|key|idx)"
    r"|(?:img|vid|coco|sen|sent|yt|youtube|segment|sample|item|movie|scene)id"
    r"|(?:video|clip|image|img|file|segment)(?:s|_?name|_?path|_?file|_?url)?"
    r"|name|path|url|item|sample|example|index"
)
_ROW_NUMBER = re.compile(r"unnamed:_\d+|__index_level_0__|index|idx|row|line|no\.?|nr|number|#")

_TEXT = r"(?:captions?|sentences?|texts?|descriptions?|summary|summaries|encap)"
_SYSTEM = r"(?:predict(?:ions?|ed)?|preds?|hypothes[ie]s|hyps?|generat(?:ed|ions?)|gen|outputs?|candidates?|responses?)"
_TRUTH = r"(?:references?|refs?|gts?|gold|ground_?truths?|true|targets?|labels?)"
_NUMBER = r"(?:_?#?\d+|_[a-z]|\.\d+|_\(\d+\))"

_CAPTION = re.compile(rf"({_TEXT}){_NUMBER}?")
_PREDICTION = re.compile(rf"(?:[a-z0-9]+_)?{_SYSTEM}(?:_?{_TEXT}|_answer)?{_NUMBER}?|{_TEXT}_{_SYSTEM}")
_REFERENCE = re.compile(rf"({_TRUTH}(?:_?{_TEXT}|_answer)?|{_TEXT}_{_TRUTH}){_NUMBER}?")
# What datasets keep beside a caption, and is none.
_OTHER = re.compile(
    r"names|group|split|contexts?|context_files|articles?|document|source|input|prompt|question|instruction|title"
    r"|headline|tags|transcript|subtitles|film|movie|category|date|start|end|duration|score"
)
_OF_A_CLIP = ("start", "start_time", "video_start", "timestamp", "video", "video_path", "context", "contexts")
_REPLIES = ("result", "choices", "message", "completion", "content")  # where an API puts its answer
_ALSO_TARGETS = ("output", "outputs", "response", "responses")  # as data for instruction tuning calls its references
_FILE_NAME = re.compile(r".+\.(?:mp4|avi|mkv|webm|mov|jpe?g|png|npy)", re.IGNORECASE)
_NEARLY_ALL = 0.9  # since many of a system's short captions are some reference too
_SAMPLE = 1000  # rows by which a column's contents are judged


def is_id_name(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def is_caption_name(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (_CAPTION, _PREDICTION, _REFERENCE))


def is_reference_name(name: str) -> bool:
    """Such as `text` or `gt_caption`. A `label` or a `target` may be a class."""
    return is_caption_name(name) and not (_PREDICTION.fullmatch(name) or name.startswith(("label", "target")))


@dataclass(frozen=True)
class Table:
    """A file's rows. A form without named fields has the column `caption`, and `id` if it has ids."""

    form: str  # for messages
    rows: list[Row]
    has_names: bool = True
    lists_clips: bool = False  # it has a list of its pictures or videos, whose fields have been added to the rows

    @cached_property
    def names(self) -> list[str]:
        return list({name: None for _, fields in self.rows for name in fields})

    def ids(self, name: str) -> list[str | None]:
        return [id_or_none(fields.get(name)) for _, fields in self.rows]

    def sample(self, name: str) -> list[object]:
        """Values from all parts of a column, without the empty ones."""
        step = len(self.rows) // _SAMPLE + 1
        values = (fields.get(name) for _, fields in self.rows[::step])
        return [value for value in values if value not in (None, "", [])]

    def varies(self, name: str, *, within: str) -> bool:
        """Whether two rows with one value in `within` have different ones in this column. An empty cell is none."""
        pairs = {
            (str(fields.get(within)), str(fields[name]))
            for _, fields in self.rows
            if fields.get(name) not in (None, "")
        }
        return len(pairs) > len({key for key, _ in pairs})

    def named(self, spelling: str, option: str) -> str:
        """The column that an option names."""
        name = column_name(spelling)
        if name not in self.names:
            raise InputError(f"it has no column {spelling!r}, only {_listed(self.names)}. Give {option} one of those.")
        return name


def prediction_column(table: Table, chosen: str | None, taken: Collection[str | None] = ()) -> str:
    """The one column that is named as a prediction or a caption, unless another could be the system's text."""
    if chosen is not None:
        return table.named(chosen, "--caption-column")
    names = [name for name in table.names if name not in taken]
    predictions = _prefer_texts(table, [name for name in names if _PREDICTION.fullmatch(name)])
    captions = _prefer_texts(table, [name for name in names if _CAPTION.fullmatch(name)])
    if predictions and (not captions or _holds_text(table, predictions[0], words=2)):
        # Beside a prediction, `text` is its source; `caption` may be the reference or the prediction cleaned up.
        choices = predictions + [name for name in captions if name == "caption"]
        if predictions[0] in _ALSO_TARGETS:
            choices += _unknown_texts(table, names)
    elif captions:
        choices = captions + _unknown_texts(table, names)
    elif not (choices := [name for name in names if name in _REPLIES]):
        raise InputError(
            f"it has no 'prediction' or 'caption', only {_listed(table.names)}. Name the column with --caption-column."
        )
    choices = _without_copies(table, choices)
    if len(choices) > 1:
        raise InputError(f"the captions could be those of {_either(choices)}. Choose with --caption-column.")
    return choices[0]


def column_of_references(table: Table, chosen: str | None, references: Collection[str]) -> str | None:
    """Beside a system's captions, a column that holds the references under any name, such as a published `text`."""
    own = [name for name in table.names if (name == column_name(chosen) if chosen else _PREDICTION.fullmatch(name))]
    if not any(_holds_text(table, name, words=2) for name in own):
        return None
    texts = set(map(str.strip, references))
    for name in table.names:
        if name not in own and _holds_text(table, name, words=2):
            values = table.sample(name)
            if sum(str(value).strip() in texts for value in values) > _NEARLY_ALL * len(values):
                return name
    return None


def repeated_reference_column(table: Table, caption_column: str) -> str | None:
    """The column in which a file of predictions repeats each row's reference, such as `text_gt`."""
    names = [name for name in table.names if name != caption_column and _REFERENCE.fullmatch(name)]
    # A `label` may be a class, such as "playing guitar".
    return next((name for name in names if _holds_text(table, name, words=4 if "label" in name else 2)), None)


def system_column(table: Table) -> str | None:
    """The column in which a file of references holds a system's captions too."""
    names = [name for name in table.names if _PREDICTION.fullmatch(name) and name not in _ALSO_TARGETS]
    return next((name for name in names if _holds_text(table, name, words=2)), None)


def reference_columns(table: Table, chosen: str | None, taken: Collection[str | None]) -> tuple[list[str], list[str]]:
    """The columns of references, such as `caption` or `ref_1` and `ref_2`, and other columns that could hold more."""
    option = "--reference-caption-column"
    if chosen is not None:
        return [table.named(spelling, option) for spelling in chosen.split(",")], []
    names = [name for name in table.names if name not in taken]
    references = _prefer_texts(table, [name for name in names if _REFERENCE.fullmatch(name)])
    captions = _prefer_texts(table, [name for name in names if _CAPTION.fullmatch(name)])
    if captions and references and not _holds_text(table, references[0], words=2):
        references = []  # a class `label`, or a `ref` number
    columns = _without_copies(table, references or captions)
    if not columns:
        raise InputError(
            f"it has no 'captions' or 'caption', only {_listed(table.names)}. Name the column with {option}."
        )
    if len({without_number(name) for name in columns}) > 1:
        raise InputError(f"the references could be those of {_either(columns)}. Name one or several with {option}.")
    named = [name for name in names if is_caption_name(name) and not _PREDICTION.fullmatch(name)]
    passed_over = [name for name in named if _holds_text(table, name, words=2)]
    passed_over += _unknown_texts(table, names)
    return columns, [name for name in passed_over if not any(_is_within(table, name, used) for used in columns)]


def prediction_id_column(table: Table, chosen: str | None, known: Sequence[str]) -> str | None:
    """The column that has most of the `known` ids. None, for matching by order, only if nothing is like an id."""
    if chosen is not None:
        return None if chosen.lower() == NO_ID else table.named(chosen, "--id-column")
    known_ids = set(known)

    def matches(name: str) -> int:
        ids = {key for key in table.ids(name) if key is not None}
        return len(known_ids & ids) + len(respellings(ids, known_ids))

    choices = [name for name in USUAL_IDS if name in table.names]
    if not any(map(matches, choices)):  # as where `id` is a request's, and `custom_id` the clip's
        choices += [name for name in id_like_columns(table, known_ids) if name not in choices]
    if not choices:
        for name in filter(_ROW_NUMBER.fullmatch, table.names):
            if set(table.ids(name)) == known_ids and table.ids(name) != list(known):
                raise InputError(
                    f"{name!r} could hold ids or only count the rows. If it holds ids, name it 'id', and otherwise "
                    "take it out."
                )
        return None
    found = {name: matches(name) for name in choices}
    best = [name for name in choices if found[name] == max(found.values())]
    if best == ["id", "image_id"]:
        return "image_id"  # in COCO's files, `id` numbers the captions
    if found[best[0]] and any(table.ids(name) != table.ids(best[0]) for name in best):
        raise InputError(f"the ids could be those of {_either(best)}. Choose with --id-column.")
    return best[0]


def reference_id_column(table: Table, chosen: str | None) -> str | None:
    """The column that says which item a reference belongs to, as opposed to one that numbers the references."""
    option = "--reference-id-column"
    if chosen is not None:
        return None if chosen.lower() == NO_ID else table.named(chosen, option)
    for name in _CLIPS if "id" in table.names else ():
        if name in table.names and _starts_again(table, name) and not _holds_several_clips(table, name):
            return name
    choices = [name for name in USUAL_IDS if name in table.names] or id_like_columns(table, ())
    if len(choices) < 2:
        # Even if it only counts the rows, since it may count from 1 and the predictions may have it too.
        counters = [name for name in table.names if _counts_rows(name, table.ids(name))]
        return next(iter(choices + counters), None)
    if "id" in choices and all(_holds_several_clips(table, name) for name in choices if name != "id"):
        return "id"
    if "image_id" in choices and "id" in choices:
        choices.remove("id")
    distinct = {name: len(set(table.ids(name))) for name in choices}
    if min(distinct.values()) < len(table.rows) and not _has_lists(table):
        counters = [name for name in choices if distinct[name] == len(table.rows) and _holds_numbers(table, name)]
        choices = [name for name in choices if name not in counters or name in USUAL_IDS[1:]]
    if choices[0] != "id" and len({distinct[name] for name in choices}) > 1:
        raise InputError(f"the ids could be those of {_either(choices)}. Choose with {option}.")
    return choices[0]


def numbers_captions(table: Table, *, of: str) -> bool:
    """Whether `id` tells apart the captions of the clips that another column names, as in COCO's annotations."""
    if of not in _CLIPS or _holds_several_clips(table, of):
        return False
    if _starts_again(table, of):
        return True
    if of not in USUAL_IDS:
        return False
    if table.lists_clips:
        return True
    has_repeats = len(set(table.ids(of))) < len(set(table.ids("id"))) == len(table.rows)
    return has_repeats and (of == "image_id" or (_holds_numbers(table, "id") and not _has_lists(table)))


def _starts_again(table: Table, clip: str) -> bool:
    """Whether `id` counts the rows of each clip anew, and so names none."""
    ids, clips = table.ids("id"), table.ids(clip)
    pairs = set(zip(ids, clips, strict=True))
    return max(len(set(ids)), len(set(clips))) < len(pairs) == len(table.rows) and _holds_numbers(table, "id")


def _has_lists(table: Table) -> bool:
    names = filter(is_caption_name, table.names)
    return any(isinstance(value, list) for name in names for value in table.sample(name))


def _holds_several_clips(table: Table, name: str) -> bool:
    """Whether rows that agree in this column differ in their times or contexts, and so are not one clip."""
    return any(table.varies(column, within=name) for column in _OF_A_CLIP if column in table.names)


def id_like_columns(table: Table, known: Collection[str]) -> list[str]:
    """Those that are named like ids, hold `known` ids, or hold a word or whole number of its own for each row."""
    columns = []
    for name in table.names:
        if is_caption_name(name) or (_OTHER.fullmatch(name) and not known):
            continue
        ids = table.ids(name)
        distinct = {key for key in ids if key is not None}
        if not distinct or _counts_rows(name, ids) or _is_constant(table, name):
            continue
        is_unique = len(distinct) == len(ids)
        has_known = is_unique and 2 * sum(key in known for key in distinct) > len(distinct)
        has_codes = is_unique and not any(re.search(r"\s|^-?\d*[.,]\d+$", key) for key in distinct)
        has_files = is_unique and all(map(_FILE_NAME.fullmatch, distinct))
        if is_id_name(name) or has_known or has_files or (has_codes and not _OTHER.fullmatch(name)):
            columns.append(name)
    return sorted(columns, key=is_id_name, reverse=True)


def _counts_rows(name: str, ids: list[str | None]) -> bool:
    if not _ROW_NUMBER.fullmatch(name):
        return False
    return any(ids == [str(number) for number in range(first, first + len(ids))] for first in (0, 1))


def _is_constant(table: Table, name: str) -> bool:
    values = table.sample(name)
    return len(values) > 1 and all(value == values[0] for value in values)


def _holds_numbers(table: Table, name: str) -> bool:
    return all(key is not None and key.isdigit() for key in table.ids(name))


def _holds_text(table: Table, name: str, *, words: int) -> bool:
    """Whether most of a column's values are, or begin with, a text of that many words."""
    values = table.sample(name)
    firsts = [value[0] if isinstance(value, list) else value for value in values]
    texts = [value for value in firsts if isinstance(value, str) and len(value.split()) >= words]
    return 2 * sum(bool(re.search(r"[^\W\d]{2}", text)) for text in texts) > len(values)


def _prefer_texts(table: Table, names: list[str]) -> list[str]:
    """A `pred` that holds a class number is no rival to a `prediction` that holds sentences."""
    if len(names) < 2:
        return names
    with_text = [name for name in names if _holds_text(table, name, words=2)]
    stems = {without_number(name) for name in with_text}
    return [name for name in names if without_number(name) in stems] or names


def _unknown_texts(table: Table, names: list[str]) -> list[str]:
    """Columns of sentences whose names do not say what they are."""
    return [
        name
        for name in names
        if not (is_caption_name(name) or is_id_name(name) or _OTHER.fullmatch(name))
        and _holds_text(table, name, words=3)
        and not _is_constant(table, name)
    ]


def without_number(name: str) -> str:
    match = _REFERENCE.fullmatch(name) or _CAPTION.fullmatch(name)
    return match[1] if match else name


def _without_copies(table: Table, names: list[str]) -> list[str]:
    """Without a column that only repeats another, as `caption` may repeat the first of `captions`."""
    kept = list(names)
    for name in reversed(names):
        others = [other for other in kept if without_number(other) != without_number(name)]
        if any(_is_within(table, name, other) for other in others):
            kept.remove(name)
    return kept


def _is_within(table: Table, name: str, other: str) -> bool:
    for _, fields in table.rows:
        value = fields.get(name)
        whole = fields.get(other)
        if value != whole and not (isinstance(whole, list) and value in whole):
            return False
    return True


def _listed(names: Sequence[str]) -> str:
    return first_few([repr(name) for name in names], 8)


def _either(names: Sequence[str]) -> str:
    return " or ".join(repr(name[:50]) for name in names[:8])
