"""Articles with summaries, such as CNN/Daily Mail's, to pretrain a pointer on."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.formats.objects import read_table
from .examples import Example
from .text import crop

_ARTICLE_KEYS = ("article", "document", "text")
_SUMMARY_KEYS = ("highlights", "summary", "abstract")


def read_summaries(paths: Sequence[Path], context_words: int) -> list[Example]:
    examples = [example for path in paths for example in _pairs(path, context_words)]
    if paths and len(examples) < 2:
        raise InputError(f"{paths[0]} has fewer than two articles with a summary. Check that it is the right file.")
    return examples


def _pairs(path: Path, context_words: int) -> Iterator[Example]:
    for where, fields in read_table(path):
        article, summary = (
            next((fields[key] or "" for key in keys if key in fields), None) for keys in (_ARTICLE_KEYS, _SUMMARY_KEYS)
        )
        if not isinstance(article, str) or not isinstance(summary, str):
            raise InputError(
                f'{path}, {where}: a pair needs the texts "article" and "summary" (or "highlights"), not '
                f"{list(fields)!r:.100}. Rename them."
            )
        if article.strip() and summary.strip():
            yield Example(f"{path}, {where}", [crop(article, context_words)], captions=[summary])
