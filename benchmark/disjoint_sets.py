"""Which things are linked, directly or through others."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Member = TypeVar("Member", bound=str | tuple[int, str])


class DisjointSets(Generic[Member]):
    """A set goes by its least member, so the order of the joins does not matter."""

    def __init__(self) -> None:
        self._parents: dict[Member, Member] = {}

    def join(self, members: Iterable[Member]) -> None:
        first, *others = sorted(self.least(member) for member in members)
        for other in others:
            self._parents[other] = first

    def least(self, member: Member) -> Member:
        parents = self._parents
        while parents.setdefault(member, member) != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member
