"""Progress bars, which go to standard error and only to a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")


def progress_bar(items: Iterable[Item], title: str, **options: Any) -> "tqdm[Item]":
    """The options are tqdm's. Its import waits until here, because the text metrics show no bar."""
    from tqdm import tqdm

    return tqdm(items, title, disable=None, leave=False, **options)
