"""Progress bars, which go to standard error and only to a terminal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm


def progress_bar(*arguments: Any, **options: Any) -> "tqdm[Any]":
    """It takes tqdm's arguments. The import waits until here, because the text metrics show no bar."""
    from tqdm import tqdm

    bar: tqdm[Any] = tqdm(*arguments, disable=None, leave=False, **options)
    return bar
