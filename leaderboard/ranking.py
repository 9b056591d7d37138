"""Systems scored alike, put in order, with the ties that a paired test cannot break."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from ..benchmark.formats.references import Reference
from ..benchmark.metrics.base import Metric
from ..benchmark.scoring.breakdown import scores_by_value
from ..benchmark.scoring.intervals import IntervalMethod, score_estimate
from ..benchmark.scoring.profile import profile_captions
from ..benchmark.scoring.results import LEAK_MARK
from ..benchmark.scoring.scorer import SetScorer
from ..benchmark.scoring.significance import SIGNIFICANCE_LEVEL, Pair, PairedTest, choose_test
from .clips import group_titles
from .entries import Entry
from .rescoring import ItemScores
from .standings import Control, Leaderboard, Result, Standing

_MAX_GROUPS_SHOWN = 200
_MIN_MEAN_GROUP_SIZE = 5  # the score of a smaller group is mostly noise


def rank(
    entries: Sequence[Entry],
    outputs: Mapping[str, ItemScores],
    scorer: SetScorer,
    *,
    title: str,
    notice: str,
    split: str,
    leaks: list[str],
) -> Leaderboard:
    """By the scorer's first metric."""
    items = scorer.references.items
    task = scorer.references.task
    ranked_by, metric = next(iter(scorer.metrics.items()))
    groups = _groups_to_show(items)
    interval_method = IntervalMethod(items)
    signature = scorer.signature + (LEAK_MARK if leaks else "")
    results = _results(entries, outputs, scorer, interval_method, groups, signature)

    sort_keys = {name: _sort_key(metric, result.scores[ranked_by]) for name, result in results.items()}
    best_first = sorted(entries, key=lambda entry: (sort_keys[entry.name], entry.name))
    controls = [entry for entry in best_first if entry.control_reasons]
    systems = [entry for entry in best_first if not entry.control_reasons]
    systems.sort(key=lambda entry: entry.track == "open")

    test = choose_test(items)
    pairs = [(better.name, worse.name) for better, worse in combinations(systems, 2) if better.track == worse.track]
    p_values = test.p_values(
        metric, {entry.name: outputs[entry.name].statistics[ranked_by] for entry in systems}, pairs
    )
    wins = {pair for pair, p in zip(pairs, p_values, strict=True) if p is not None and p < SIGNIFICANCE_LEVEL}

    standings = []
    for entry in systems:
        not_above = [control.name for control in controls if sort_keys[control.name] <= sort_keys[entry.name]]
        standings.append(_standing(entry, results[entry.name], systems, wins, not_above))
    return Leaderboard(
        title=title,
        notice=notice,
        leaks=leaks,
        task=task.name if task else None,
        split=split if task else None,
        standings=standings,
        controls=[Control(**vars(results[entry.name]), reasons=entry.control_reasons) for entry in controls],
        ranked_by=ranked_by,
        n=len(items),
        groups={group: len(places) for group, places in groups.items()},
        group_titles={group: title for group, title in group_titles(scorer.references).items() if group in groups},
        resampling=str(interval_method),
        ties=_about_ties(test),
        is_tested=test.is_possible,
        signature=signature,
        declared_metrics=scorer.metrics,
        declared_task=task,
    )


def _results(
    entries: Sequence[Entry],
    outputs: Mapping[str, ItemScores],
    scorer: SetScorer,
    interval_method: IntervalMethod,
    groups: Mapping[str, list[int]],
    signature: str,
) -> dict[str, Result]:
    metrics = scorer.metrics
    profiles = profile_captions(scorer.references, {name: output.captions for name, output in outputs.items()})
    # All at once, so that the resamples are drawn only once.
    estimates = {
        (name, key): score_estimate(metric, output.statistics[key])
        for name, output in outputs.items()
        for key, metric in metrics.items()
    }
    intervals = dict(zip(estimates, interval_method.intervals(list(estimates.values())), strict=True))

    results = {}
    for entry in entries:
        statistics = outputs[entry.name].statistics
        about = entry.description
        results[entry.name] = Result(
            system=entry.name,
            scores={key: metric.score_of(statistics[key]) for key, metric in metrics.items()},
            intervals={key: intervals[entry.name, key] for key in metrics},
            by_group={group: part.scores for group, part in scores_by_value(metrics, statistics, groups).items()},
            profile=profiles[entry.name],
            signature=signature.removesuffix(LEAK_MARK) + LEAK_MARK if entry.leaks else signature,
            coverage=entry.coverage,
            made_on=entry.made_on,
            model=about.model if about else entry.name,
            authors=about.authors if about else "",
            link=about.link if about else None,
            saw=about.saw if about else [],
            leaks=entry.leaks,
            wrapping=about.wrapping if about else None,
            notes=[
                note
                for key, metric in metrics.items()
                for note in (metric.notes(statistics[key].sum(axis=0)) if metric.notes else ())
            ],
        )
    return results


def _standing(
    entry: Entry, result: Result, systems: Sequence[Entry], wins: set[Pair], not_above: list[str]
) -> Standing:
    rivals = [other.name for other in systems if other.track == entry.track and other is not entry]
    better = [rival for rival in rivals if (rival, entry.name) in wins]
    tied = [rival for rival in rivals if (rival, entry.name) not in wins and (entry.name, rival) not in wins]
    return Standing(
        **vars(result),
        track=entry.track,
        rank=1 + len(better),
        worst_rank=1 + len(better) + len(tied),
        tied_with=tied,
        not_above_controls=not_above,
    )


def _sort_key(metric: Metric, score: float | None) -> float:
    """Lower is better, and no score at all is worst."""
    if score is None:
        return math.inf
    return -score if metric.higher_is_better else score


def _groups_to_show(items: Sequence[Reference]) -> dict[str, list[int]]:
    """The places of each group's items."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, item in enumerate(items):
        if item.group is not None:
            places[item.group].append(place)
    grouped = sum(map(len, places.values()))
    if not 2 <= len(places) <= _MAX_GROUPS_SHOWN or grouped < _MIN_MEAN_GROUP_SIZE * len(places):
        return {}
    return dict(sorted(places.items()))


def _about_ties(test: PairedTest) -> str:
    if not test.is_possible:
        return f"{test} All systems of a track therefore tie, and are listed in the order of their scores."
    return (
        "A range of ranks marks a tie: a system is ranked below another only if it is significantly worse. "
        f"{test} With {test.correction}, the chance that any two equal systems are ranked apart is "
        f"about {SIGNIFICANCE_LEVEL:.0%} at most."
    )
