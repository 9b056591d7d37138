"""Noticing a model that ignores its inputs: it writes one or two captions, whatever the row."""

import logging
from collections import Counter
from collections.abc import Collection

log = logging.getLogger(__name__)

_MIN_ROWS = 10
_SHARE = 0.8  # of the rows, in the two commonest captions


def is_collapsed(captions: Collection[str]) -> bool:
    in_commonest_two = sum(count for _, count in Counter(captions).most_common(2))
    return len(captions) >= _MIN_ROWS and in_commonest_two >= _SHARE * len(captions)


def warn_of_collapse(name: str, captions: Collection[str]) -> None:
    if is_collapsed(captions):
        caption, count = Counter(captions).most_common(1)[0]
        log.warning(
            "%s writes nearly the same caption for every row: %d of %d are %.80r. It may be ignoring its inputs. "
            "Compare it with the constant and the shuffled controls.",
            name,
            count,
            len(captions),
            caption,
        )
