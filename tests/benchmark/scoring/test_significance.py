"""The tests and intervals, on simulated scores: each caption is the number that it scores."""

import json
from itertools import combinations

import numpy as np
import pytest
from ctxcap.benchmark.formats.references import Reference
from ctxcap.benchmark.metrics.base import with_count
from ctxcap.benchmark.scoring.intervals import IntervalMethod, score_estimate
from ctxcap.benchmark.scoring.resampling import Resampling
from ctxcap.benchmark.scoring.significance import choose_test
from ctxcap.benchmark.scoring.student_t import critical_value, two_sided_p
from scipy import stats

from ctxcap import Metric, compare, score

VALUE = Metric("value", "Value", "1", lambda corpus: list(map(float, corpus.captions)), factor=1)


def items_of(groups, size):
    return [Reference(f"{number:04}", ("a",), group=f"g{number // size}") for number in range(groups * size)]


def values(rng, groups, size, skill=50):
    """A system is lucky or unlucky on a whole group at a time."""
    return np.repeat(rng.normal(skill, 2, groups), size) + rng.normal(0, 3, groups * size)


def captions(numbers):
    return {f"{place:04}": str(number) for place, number in enumerate(numbers)}


def write_references(path, items):
    path.write_text(json.dumps([{"id": item.id, "captions": item.captions, "group": item.group} for item in items]))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(("groups", "size", "systems"), [(5, 20, 2), (8, 10, 4), (40, 2, 4)])
def test_equal_systems_are_parted_one_time_in_twenty(groups, size, systems):
    rng = np.random.default_rng(0)
    test = choose_test(items_of(groups, size), Resampling(200))
    parted = []
    for _ in range(500):
        statistics = {str(name): with_count(values(rng, groups, size)) for name in range(systems)}
        parted.append(min(test.p_values(VALUE, statistics, list(combinations(statistics, 2)))) < 0.05)
    assert 0.02 <= np.mean(parted) <= 0.08  # three standard errors are 0.03


@pytest.mark.parametrize("groups", [3, 8])
def test_intervals_hold_the_true_score_on_few_groups(groups):
    rng = np.random.default_rng(0)
    estimates = [score_estimate(VALUE, with_count(values(rng, groups, 20))) for _ in range(600)]
    intervals = IntervalMethod(items_of(groups, 20)).intervals(estimates)
    assert 0.92 <= np.mean([low <= 50 <= high for low, high in intervals]) <= 0.98


def test_between_equal_groups_the_test_is_the_paired_t_test(tmp_path):
    rng = np.random.default_rng(0)
    first, second = values(rng, 5, 20), values(rng, 5, 20, skill=52)
    references = write_references(tmp_path / "references.json", items_of(5, 20))
    [result] = compare([captions(first), captions(second)], references, metrics=VALUE)
    expected = stats.ttest_rel(second.reshape(5, 20).mean(axis=1), first.reshape(5, 20).mean(axis=1))
    assert result.metrics["value"].p_value == pytest.approx(expected.pvalue)
    assert result.metrics["value"].interval == pytest.approx(tuple(expected.confidence_interval()))


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 7, 28])
def test_student_s_t_is_scipy_s(degrees):
    for t in (0, -0.3, 2, 9):
        assert two_sided_p(t, degrees) == pytest.approx(2 * stats.t.sf(abs(t), degrees), abs=1e-12)
    assert critical_value(0.05, degrees) == pytest.approx(stats.t.ppf(0.975, degrees))


def test_a_clear_lead_is_found_among_thirty_systems_with_a_thousand_resamples():
    rng = np.random.default_rng(0)
    statistics = {str(name): with_count(values(rng, 100, 1, skill=50 if name else 56)) for name in range(30)}
    pairs = list(combinations(statistics, 2))
    p_values = choose_test(items_of(100, 1)).p_values(VALUE, statistics, pairs)
    assert [pair for pair, p in zip(pairs, p_values, strict=True) if p < 0.05] == pairs[:29]


@pytest.mark.parametrize(
    ("groups", "size", "reason"), [(1, 200, "only 1 group"), (2, 100, "only 2 groups"), (2, 1, "only 2 items")]
)
def test_where_no_test_is_possible_it_says_so(tmp_path, groups, size, reason):
    references = write_references(tmp_path / "references.json", items_of(groups, size))
    [result] = compare([captions([0] * groups * size), captions([90] * groups * size)], references, metrics=VALUE)
    found = result.metrics["value"]
    assert (found.difference, found.p_value, found.interval) == (90, None, None)
    assert "No test is possible" in str(result) and reason in result.resampling


def test_a_p_value_at_its_floor_is_printed_as_less_than():
    systems = [["0"] * 40, ["90"] * 40, ["0"] * 39 + ["1"]]
    clear, slight = compare(systems, ["a"] * 40, metrics=VALUE)
    assert "< 0.001\n" in str(clear)
    assert "<" not in str(slight)


@pytest.mark.parametrize(("groups", "size"), [(1, 300), (5, 20), (40, 2)])
def test_nothing_depends_on_the_order_of_the_rows(tmp_path, groups, size):
    rng = np.random.default_rng(0)
    items = items_of(groups, size)
    systems = [captions(values(rng, groups, size)) for _ in range(2)]
    in_order = write_references(tmp_path / "in-order.json", items)
    shuffled = write_references(tmp_path / "shuffled.json", rng.permutation(items))
    assert score(systems[0], in_order, metrics=VALUE).intervals == score(systems[0], shuffled, metrics=VALUE).intervals
    assert compare(systems, in_order, metrics=VALUE) == compare(systems, shuffled, metrics=VALUE)
