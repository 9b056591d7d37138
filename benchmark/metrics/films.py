"""For the metrics that read a film's items in order."""

from collections import defaultdict
from collections.abc import Sequence

from ..files import value_hash
from ..formats.references import Reference


def films(items: Sequence[Reference]) -> list[list[int]]:
    """The places of each group's items, in the references' order. The items without a group are one film."""
    places = defaultdict(list)
    for place, item in enumerate(items):
        places[item.group].append(place)
    return list(places.values())


def order_hash(items: Sequence[Reference]) -> str:
    """For the signature, since the references' own hash ignores their order."""
    return value_hash(sorted([items[place].id for place in film] for film in films(items)))
