"""The one error that bad input raises, and the wording that its messages share."""

from collections.abc import Collection
from itertools import islice


class InputError(ValueError):
    """A file, id or option cannot be used. The message names it, the cause and the next step."""


def first_few(items: Collection[object], shown: int = 3) -> str:
    """List the start of a collection for a message: `a, b, c and 7 more`."""
    listed = ", ".join(str(item)[:100] for item in islice(items, shown))
    return listed if len(items) <= shown else f"{listed} and {len(items) - shown} more"
