"""The chain of matches as runs, between which the film jumps in the screenplay, and what each run says of the place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from .matching import SCENE_WORDS, Match, Speech

TOP_SPEED = 2.0  # times the film's pace; where the screenplay would have to go faster, some of it was cut
_LONGEST_INSERT = 120  # seconds


@dataclass(frozen=True)
class Run:
    """Matches that follow each other in both the film and the screenplay."""

    matches: list[Match]
    duration: float  # seconds

    @property
    def weight(self) -> float:
        return sum(match.weight for match in self.matches)

    @property
    def middle(self) -> int:
        return self.matches[len(self.matches) // 2].written

    @cached_property
    def written(self) -> set[int]:
        return {match.written + word for match in self.matches for word in range(match.length)}


def is_jump(advance: float, seconds: float, pace: float) -> bool:
    return not -SCENE_WORDS <= advance <= TOP_SPEED * pace * seconds + SCENE_WORDS


def find_route(chain: Sequence[Match], speech: Speech, pace: float) -> tuple[list[Match], list[list[Match]]]:
    """The story's matches, near which the film stays, and those of each short visit elsewhere. Echoes are left out.

    An echo is a short run out of order whose lines the story has too: a song's reprise, or a closing voice-over that
    repeats the opening one. It says nothing of what is on the screen.
    """
    runs = _runs(chain, speech, pace)
    in_order = _heaviest_in_order(runs)
    story = [run for number, run in enumerate(runs) if number in in_order or run.duration > _LONGEST_INSERT]
    visits = [run for run in runs if run not in story]
    in_story = {position for run in story for position in run.written}
    inserts = [run.matches for run in visits if 2 * len(run.written & in_story) < len(run.written)]
    return [match for run in story for match in run.matches], inserts


def _runs(chain: Sequence[Match], speech: Speech, pace: float) -> list[Run]:
    groups = [[chain[0]]]
    for before, after in pairwise(chain):
        if is_jump(after.written - before.written, speech.times[after.said] - speech.times[before.said], pace):
            groups.append([])
        groups[-1].append(after)
    return [Run(group, speech.times[group[-1].said] - speech.times[group[0].said]) for group in groups]


def _heaviest_in_order(runs: Sequence[Run]) -> set[int]:
    """The numbers of the runs that keep the screenplay's order and together weigh most."""
    middles = [run.middle for run in runs]
    totals: list[float] = []
    previous: list[int | None] = []
    for number, run in enumerate(runs):
        earlier = (other for other in range(number) if middles[other] < middles[number])
        best = max(earlier, key=totals.__getitem__, default=None)
        previous.append(best)
        totals.append(run.weight + (0 if best is None else totals[best]))
    chosen = set()
    at: int | None = totals.index(max(totals))
    while at is not None:
        chosen.add(at)
        at = previous[at]
    return chosen
