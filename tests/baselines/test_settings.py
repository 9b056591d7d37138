"""Recipes, and the settings that a user types."""

import pytest
from ctxcap.baselines.recipes import settings_for

from ctxcap import InputError


def test_the_defaults_are_the_papers():
    kavd = settings_for("kavd", genre="news")
    news = settings_for("s2vt-pointer", genre="news")
    films = settings_for("s2vt-pointer", genre="films")
    assert (kavd.learning_rate, kavd.hidden, kavd.embedding) == (2e-4, 512, 300)
    assert (kavd.entity_hints, kavd.repetition_penalty) == (False, 1)
    assert (news.frames, news.caption_words, news.coverage, news.beam, news.vocabulary) == (60, 60, 0.2, 2, 20_000)
    assert (films.frames, films.caption_words, films.coverage, films.beam) == (10, 30, 1, 1)
    assert (news.min_count, news.repetition_penalty) == (films.min_count, films.repetition_penalty) == (1, 0.2)


def test_settings_may_be_typed():
    typed = {"Learning-Rate": "1e-3", "epochs": " 5", "dropout": ".25", "entity_hints": "False", "stages": "video, ALL"}
    given = {"learning_rate": 0.001, "epochs": 5, "dropout": 0.25, "entity_hints": False, "stages": ["video", "all"]}
    assert settings_for("kavd", "small", typed) == settings_for("kavd", "small", given) != settings_for("kavd", "small")


@pytest.mark.parametrize(
    "change",
    [
        "epoch=1",
        "epochs=0",
        "epochs=1.5",
        "dropout=nan",
        "stop_on=fun",
        "video=false",
        "entity_hints=2",
        "least_rows=2",
        "stages=lsmdc-star",
        "epochs=true",
        "beam=inf",
    ],
)
def test_a_wrong_setting_is_named(change):
    name, value = change.split("=")
    with pytest.raises(InputError, match=name):
        settings_for("kavd", "small", {name: value})
