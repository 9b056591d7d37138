import hashlib
from datetime import date

import pytest
from ctxcap.benchmark.text.overlap import leaks, story_groups
from ctxcap.builders.news.cleaning import clean_caption, clean_tags, clean_title, is_graphic
from ctxcap.builders.news.dates import read_day
from ctxcap.builders.news.listing import read_list
from ctxcap.builders.news.splits import split_by_id
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError

STORY = "Fishermen block the port of Velmouth. Talks resume on Monday."


@pytest.mark.parametrize(
    "description",
    [
        STORY,
        f"{STORY}\r\n\r\nSubscribe to the wire and turn on notifications\r\nhttp://wire.example/c",
        f"{STORY} (Oct. 3)\n\nSubscribe for more: http://wire.example\nWebsite: https://wire.example\n\nAbout us.",
        f"{STORY}\nOriginally published at - http://wire.example/1.html",
        f"{STORY} IMAGES AND SOUNDBITES",
        f"{STORY} #port #strike",
        STORY.replace(". ", ".\n\n"),
    ],
)
def test_boilerplate_goes_and_the_story_stays(description):
    assert clean_caption(description) == STORY


def test_a_story_about_subscribers_is_no_notice():
    story = "Subscribers to the paper fell by half. Readers subscribe to rivals instead."
    assert clean_caption(story) == story


@given(st.lists(st.sampled_from([*STORY.split(), "\n", "\n\n", "Subscribe:", "http://a.example", "(May 2)", "#tag"])))
def test_cleaning_adds_no_words_and_leaves_no_address(parts):
    caption = clean_caption(" ".join(parts))
    assert set(caption.split()) <= set(" ".join(parts).split())
    assert "http" not in caption


def test_the_channel_leaves_title_and_tags():
    assert clean_title("Port blocked | AFP") == "Port blocked"
    assert clean_tags(["WEB", "Afp", "PORT", "PORT", "The Wire", "4231907", "US"], "the wire") == ["PORT", "US"]


@pytest.mark.parametrize(
    ("title", "description", "tags", "graphic"),
    [
        ("Tides", "VIDEOGRAPHIC on how tides work.", [], True),
        ("Tides", "Animation explaining the tides.", [], True),
        ("Tides", "How tides work.", ["animation"], True),
        ("Prize night", "An animated film wins the festival's prize.", ["animation"], False),
    ],
)
def test_news_about_animation_is_no_animation(title, description, tags, graphic):
    assert is_graphic(title, description, tags) == graphic


@pytest.mark.slow
@given(st.dates(date(1985, 1, 1), date(2035, 1, 1)))
def test_a_day_is_read_however_it_is_spelled(day):
    for form in ("%Y%m%d", "%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%Y-%m-%dT23:30:00-08:00", "%d-%b-%Y 9:01"):
        assert read_day(day.strftime(form)) == day


@pytest.mark.parametrize("text", ["03/04/2016", "March 2016", "soon"])
def test_a_doubtful_day_is_refused(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        read_day(text)


def test_the_ends_of_the_papers_test_split():
    assert split_by_id("YOKmZAqJcD4") == split_by_id("7Nq9ylag2BE") == "test"


@given(st.text())
def test_other_ids_go_by_thresholds(key):
    share = int(hashlib.sha256(key.encode()).hexdigest(), 16) / 2**256
    assert split_by_id(key) == ("test" if share < 400 / 2883 else "validation" if share < 480 / 2883 else "train")


@given(st.lists(st.sampled_from(["port", "Café", "nets", "7", "tide", "quay"]), min_size=1, max_size=30))
def test_a_description_is_found_whatever_its_case_and_punctuation(words):
    assert leaks(" ".join(words), f"Headline\nAs we hear: {', '.join(words).upper()}!")
    assert not leaks(" ".join(words), "Nothing of the kind was said.")


def test_half_of_the_4_grams_is_a_leak():
    assert leaks("a b c d e f g", "a b c d e x")
    assert not leaks("a b c d e f g", "a b c d x f g")


def test_near_duplicate_captions_form_a_group():
    captions = {"c": STORY, "a": STORY.replace("Monday", "Friday"), "b": "A heron nests on the town hall."}
    assert story_groups(captions) == {"a": "a", "b": "b", "c": "a"}


def test_a_list_as_people_keep_one(tmp_path):
    path = tmp_path / "list.csv"
    lines = ["My videos", "", "https://youtu.be/AAAAAAAAAAA?t=3;good", "BBBBBBBBBBB", "youtube.com/watch?v=AAAAAAAAAAA"]
    path.write_text("\r\n".join(lines), "utf-16")
    assert read_list(path) == [f"https://www.youtube.com/watch?v={letter * 11}" for letter in "AB"]
    path.write_text("AAAAAAAAAAA\nfile:///notes\n")
    with pytest.raises(InputError, match="line 2"):
        read_list(path)
