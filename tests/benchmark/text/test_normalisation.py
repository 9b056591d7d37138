import json
import re

import pytest
from ctxcap.benchmark.text.normalisation import normalise_news
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxcap import build_news_video, score

PIECES = re.split(
    r"\s",
    """30 2016 5th 1,200 3.5 10:30 # a.m. pm GMT Monday May march June Oct. in of one two twenty a million U.S. G20
n't didn't 's ' ’ " - / : , . ( $ % date time İ ½ rebels o'clock n t s m""",
)
TEXT = st.lists(st.sampled_from(PIECES + [" "] * 30), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("At least 1,200 (or twenty-one) died!", "at least # or # died"),
        ("A $2.5 million U.S.-led plan; one of two", "a # u.s. led plan one of #"),
        ("On Monday, May 5, 2016, at 10:30 a.m. they met.", "on date , at time they met ."),
        ("From 5 June 2017 to Oct. 3, 40 died", "from date to date , # died"),
        ("Theresa May didn’t say 30 may march in March", "theresa may did n't say # may march in date"),
        ("The \"rebels' leader\" — Oru's son", "the rebels ' leader oru 's son"),
    ],
)
def test_news_text(text, expected):
    assert normalise_news(text) == expected


@pytest.mark.slow
@settings(max_examples=1000)
@given(TEXT | st.text())
def test_a_second_call_changes_nothing(text):
    assert normalise_news(normalise_news(text)) == normalise_news(text)


@settings(max_examples=500)
@given(TEXT)
def test_digits_and_their_mask_are_the_same(text):
    assert normalise_news(re.sub(r"\d+", "#", text)) == normalise_news(text)


def test_the_news_task_normalises_both_sides_and_reference_files_only_when_asked(tmp_path):
    video = {"id": "YOKmZAqJcD4", "description": "Floods kill 30 people on Monday."}
    (tmp_path / "videos.jsonl").write_text(json.dumps(video))
    out = build_news_video(tmp_path, tmp_path / "out", knowledge=None)
    masked, written = ["floods kill # people on date ."], ["Floods kill 30 people on Monday."]
    assert score(masked, dataset=out, metrics="rouge_l")["rouge_l"] == 100
    assert "norm:news-1" in score(written, dataset=out, metrics="rouge_l").signature
    assert score(masked, written)["rouge_l"] < 100 == score(masked, written, normalise="news")["rouge_l"]
    assert "norm:none" in score(masked, written).signature
