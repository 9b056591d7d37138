import json
import random

import pytest

from ctxcap import InputError, compare, score

WORDS = [f"w{number}" for number in range(200)]


def references(rng, size):
    return {number: " ".join(rng.sample(WORDS, 10)) for number in range(size)}


def system(rng, truth, skill):
    """Captions that keep each word with the chance that `skill` gives for their item."""
    return {key: " ".join(w if rng.random() < skill(key) else "x" for w in text.split()) for key, text in truth.items()}


def grouped(path, truth, size):
    path.write_text(json.dumps([{"id": key, "captions": [text], "group": key // size} for key, text in truth.items()]))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("group_size", [1, 3])
def test_compare_rejects_a_true_null_about_one_time_in_twenty(tmp_path, group_size):
    """Two systems of equal skill. With groups, each is lucky or unlucky on a whole group at a time."""
    rng, trials, rejected = random.Random(0), 500, dict.fromkeys(["meteor", "rouge_l", "cider", "bleu_4"], 0)
    truth = references(rng, 60 * group_size)
    path = grouped(tmp_path / "references.json", truth, group_size)
    for trial in range(trials):
        lucks = ([rng.uniform(0.3, 0.9) for _ in range(60)] for _ in range(2))
        systems = [system(rng, truth, lambda key, luck=luck: luck[key // group_size]) for luck in lucks]
        [result] = compare(systems, path, seed=trial, resamples=500)
        for name in rejected:
            rejected[name] += result.metrics[name].p_value < 0.05
    # Three standard errors of 500 trials are 0.03.
    assert all(0.02 <= count / trials <= 0.08 for count in rejected.values()), rejected


@pytest.mark.slow
def test_intervals_cover_the_true_score_about_95_times_in_100():
    rng = random.Random(0)
    truth = references(rng, 80)
    intervals = [score(system(rng, truth, lambda _: 0.6), truth, metrics=["rouge_l"]).intervals for _ in range(300)]
    assert 0.91 <= sum(low <= 60 <= high for [(low, high)] in map(dict.values, intervals)) / 300 <= 0.98


def test_compare_finds_a_real_difference_and_is_seeded():
    rng = random.Random(0)
    truth = references(rng, 100)
    weak, strong = (system(rng, truth, lambda _, skill=skill: skill) for skill in (0.5, 0.7))
    better, same = compare([weak, strong, weak], truth)
    for name, found in better.metrics.items():
        assert found.p_value < 0.01
        assert 0 < found.interval[0] < found.difference < found.interval[1]
        assert (found.baseline, found.score) == (score(weak, truth)[name], score(strong, truth)[name])
    assert {(found.difference, found.p_value) for found in same.metrics.values()} == {(0, 1)}
    assert compare([weak, strong], truth) == [better] != compare([weak, strong], truth, seed=1)


def test_compare_uses_the_ids_that_both_have(cli, tmp_path):
    truth = references(random.Random(0), 50)
    for name, keys in {"a": range(40), "b": range(5, 50), "r": range(50)}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps({key: truth[key] for key in keys}))
    command = ("compare", tmp_path / "a.json", tmp_path / "b.json", "--references", tmp_path / "r.json")
    assert "on the 35 ids that both have" in cli(*command).stdout
    [result] = json.loads(cli(*command, "--json").stdout)["comparisons"]
    assert (result["n"], result["metrics"]["rouge_l"]["score"]) == (35, 100)
    assert result["signature"] != score(truth, truth).signature
    with pytest.raises(InputError, match="no id in common"):
        compare([{0: "a"}, {1: "b"}], truth)


@pytest.mark.slow
def test_one_group_is_resampled_as_runs_of_neighbours_and_it_says_so(tmp_path):
    rng = random.Random(0)
    truth = references(rng, 900)
    luck = [rng.random() for _ in range(30)]
    captions = system(rng, truth, lambda key: luck[key // 30])
    films, alone = score(captions, grouped(tmp_path / "r.json", truth, 900)), score(captions, truth)
    assert "30 runs of neighbouring items" in films.resampling
    assert "within that group only" in films.resampling
    for name, (low, high) in films.intervals.items():
        assert high - low > 3 * (alone.intervals[name][1] - alone.intervals[name][0])
        assert low < films[name] < high


def test_every_metric_has_an_interval_unless_there_is_one_item(demo):
    result = score(demo / "predictions/nearest.jsonl", dataset=demo / "lsmdc-context")
    assert len(result.scores) == 6
    assert all(low <= result[name] <= high for name, (low, high) in result.intervals.items())
    assert set(score(["a"], ["a"]).intervals.values()) == {None}
