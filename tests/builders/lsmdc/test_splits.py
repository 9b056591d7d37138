from collections import Counter

import pytest
from ctxcap.builders.lsmdc.splits import group_of, split_of, split_table


def test_the_table_decides_for_the_92_upstream_ids():
    assert len({row["film"] for row in split_table()}) == 92
    assert all(split_of(row["film"]) == row["split"] for row in split_table())
    assert len({split_of(film) for film in ("1005_Signs", "1026_Legion", "1027_Les_Miserables")}) == 3


@pytest.mark.parametrize("script", [True, False])
def test_splits_and_genres_are_balanced(script):
    rows = [row for row in split_table() if row["film"].startswith("0") == script]
    genres = Counter(row["genre"] for row in rows)
    for split, share in {"train": 0.75, "validation": 0.10, "test": 0.15}.items():
        found = Counter(row["genre"] for row in rows if row["split"] == split)
        assert found.total() / len(rows) == pytest.approx(share, abs=0.02)
        assert all(abs(found[genre] - share * size) < 2 for genre, size in genres.items())


@pytest.mark.parametrize(
    "films",
    [
        ("1010_TITANIC", "3082_TITANIC1", "3083_TITANIC2"),
        ("1029_Pride_And_Prejudice_Disk_One", "1044_Pride_And_Prejudice_Disk_Two"),
        ("3024_EASY_A", "1999_Easy_A"),
    ],
)
def test_ids_of_one_film_share_split_and_group(films):
    assert len({(split_of(film), group_of(film)) for film in films}) == 1


def test_other_films_go_by_title_with_discs_together():
    titles = [f"Film_{number}_Returns" for number in range(2000)]
    splits = [split_of(f"1900_{title}") for title in titles]
    assert splits == [split_of(f"3900_THE_{title.upper()}_Disk_Two") for title in titles]
    assert splits == [split_of(f"3901_{title}2") for title in titles]
    assert [splits.count(name) / 2000 for name in ("train", "test")] == pytest.approx([0.75, 0.15], abs=0.03)
