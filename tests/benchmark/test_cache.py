import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from ctxcap.benchmark.cache import FILE_NAME, Cache

VALUES = {f"text {number}": random.Random(number).randbytes(number * 100) for number in range(80)}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "кэш [1]?"))
    return tmp_path / "кэш [1]?" / FILE_NAME


def test_values_are_kept_by_kind_and_text(file):
    Cache("a").put({"b\nc": b"1", "\ud800": b"2", "empty": b""})
    assert Cache("a").get(["b\nc", "\ud800", "empty", "other"]) == {"b\nc": b"1", "\ud800": b"2", "empty": b""}
    assert Cache("a\nb").get(["c", "b\nc"]) == {}


def test_threads_share_one(file):
    cache = Cache("kind")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: cache.put({text: VALUES[text]}), list(VALUES)[:12]))
    assert len(cache.get(VALUES)) == 12


@pytest.mark.parametrize("seed", range(20))
def test_damage_is_never_served_and_mends_itself(file, seed):
    Cache("kind").put(VALUES)
    rng = random.Random(seed)
    content = bytearray(file.read_bytes())
    start = rng.randrange(len(content)) if seed else 0
    size = min(rng.choice([1, 100, 5000, len(content)]), len(content) - start)
    content[start : start + size] = rng.choice([bytes, rng.randbytes])(size)
    file.write_bytes(content)

    assert Cache("kind").get(VALUES).items() <= VALUES.items()
    for _ in range(2):  # the first may be the one that meets the damage
        Cache("kind").put(VALUES)
    assert Cache("kind").get(VALUES) == VALUES


def test_a_folder_that_cannot_be_written_costs_one_warning(file, caplog):
    file.parent.touch()
    cache = Cache("kind")
    cache.put(VALUES)
    assert cache.get(VALUES) == {}
    assert caplog.text.count("not cached") == 1
