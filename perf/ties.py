"""How often equal systems are ranked apart, a real lead is found, and an interval holds the true score.

Usage: python perf/ties.py [TRIALS]

The scores are simulated, and are skewed as CIDEr's are. Groups differ in size and in difficulty, and each system is
lucky or unlucky on a whole group at a time.
"""

import sys
from itertools import combinations

import numpy as np
from ctxcap.benchmark.formats.references import Reference
from ctxcap.benchmark.metrics.base import Array, Metric, with_count
from ctxcap.benchmark.output.display import markdown_table
from ctxcap.benchmark.scoring.intervals import IntervalMethod, score_estimate
from ctxcap.benchmark.scoring.significance import SIGNIFICANCE_LEVEL, choose_test

MEAN = Metric("mean", "Mean", "1", lambda corpus: [], factor=1)
LAYOUTS = ((3, 200), (5, 200), (8, 100), (20, 3), (20, 40), (40, 20), (400, 1))  # groups, and their mean size
SYSTEMS = 10
LEAD = 1.3  # times the others' true score, which is 1


def trial(rng: np.random.Generator, groups: int, mean_size: int) -> list[bool]:
    sizes = rng.integers(max(1, mean_size // 2), mean_size + mean_size // 2 + 1, groups)
    group_of = np.repeat(range(groups), sizes)
    items = [Reference(str(place), (), group=str(group)) for place, group in enumerate(group_of)]
    difficulty = rng.normal(1, 0.2, groups)[group_of] * rng.gamma(2, 1 / 2, len(items))

    def system(skill: float) -> Array:
        luck = rng.normal(1, 0.05, groups)[group_of]
        return with_count(skill * difficulty * luck * rng.gamma(2, 1 / 2, len(items)))

    test = choose_test(items)

    def are_parted(*systems: Array) -> bool:
        named = {str(number): statistics for number, statistics in enumerate(systems)}
        p_values = test.p_values(MEAN, named, list(combinations(named, 2)))
        return any(p is not None and p < SIGNIFICANCE_LEVEL for p in p_values)

    equals = [system(1) for _ in range(SYSTEMS)]
    [interval] = IntervalMethod(items).intervals([score_estimate(MEAN, equals[0])])
    holds = interval is not None and interval[0] <= 1 <= interval[1]
    return [are_parted(*equals[:2]), are_parted(*equals), are_parted(equals[0], system(LEAD)), holds]


def main(trials: int) -> None:
    rng = np.random.default_rng(0)
    rows = []
    for groups, mean_size in LAYOUTS:
        shares = np.mean([trial(rng, groups, mean_size) for _ in range(trials)], axis=0)
        rows.append([f"{groups} of {mean_size}", *(f"{share:.1%}" for share in shares)])
    header = ("Groups, and their items", "2 equals parted", f"Any of {SYSTEMS} parted", "Lead found", "Interval holds")
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
