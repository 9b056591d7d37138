from importlib.resources import files

import pytest
from ctxcap.benchmark.knowledge.matching import BY_HEAD, BY_THING, EXACT, tables
from ctxcap.benchmark.knowledge.matching.spelling import name_words
from hypothesis import given, settings
from hypothesis import strategies as st


def knowledge(*names, triples=()):
    """Each name is "text/TYPE" or "text/TYPE/subtype"."""
    return {
        "entities": [dict(zip(("text", "type", "subtype"), name.split("/"), strict=False)) for name in names],
        "events": [{"type": t, "trigger": "x", "arguments": [{"role": r, "text": a}]} for t, r, a in triples],
    }


def names_match(matching, one, other):
    sides = [matching.names_of(knowledge(name)) for name in (one, other)]
    forwards = bool(matching.agreement(*sides).matched)
    assert forwards == bool(matching.agreement(*reversed(sides)).matched)
    return forwards


def arguments_match(matching, one, other, *names):
    sides = [matching.triples_of(knowledge(*names, triples=[("Attack", "Target", text)])) for text in (one, other)]
    forwards = bool(matching.agreement(*sides).matched)
    assert forwards == bool(matching.agreement(*reversed(sides)).matched)
    return forwards


@pytest.mark.parametrize("matching", [BY_HEAD, BY_THING])
@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Mugabe/PER", "Robert Mugabe/PER", True),
        ("President Mugabe's/PER", "robert mugabe/PER", True),
        ("Xi/PER", "Xi Jinping/PER", True),
        ("Mugabe/ORG", "Robert Mugabe/PER", True),
        ("the United Nations/ORG", "United Nations/LOC", True),
        ("São Paulo/LOC", "sao paulo/LOC", True),
        ("U.S./LOC", "us/LOC", True),
        ("al - qaeda/ORG", "Al-Qaeda/ORG", True),
        ("Grace Mugabe/PER", "Robert Mugabe/PER", False),
        ("Robert/PER", "Robert Mugabe/PER", False),
        ("Washington/LOC", "George Washington/PER", False),
        ("Korea/LOC", "North Korea/LOC", False),
        ("G20/ORG", "G7/ORG", False),
    ],
)
def test_both_versions_match_by_words_and_surnames(matching, one, other, same):
    assert names_match(matching, one, other) == same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("U.S./LOC", "United States/LOC"),
        ("Americans/MISC", "the USA/LOC"),
        ("Swiss/MISC", "Switzerland/LOC"),
        ("Burma/LOC", "Myanmar/LOC"),
        ("Kiev/LOC", "Kyiv/LOC"),
        ("Viet Nam/LOC", "Vietnamese/MISC"),
        ("St. Petersburg/LOC", "Saint Petersburg/LOC"),
        ("Daesh/ORG", "Islamic State/ORG"),
        ("F.B.I./ORG", "Federal Bureau of Investigation/ORG"),
        ("FAA/ORG", "U.S. Federal Aviation Administration/ORG"),
        ("USGS/ORG", "US Geological Survey/ORG"),
        ("DOJ/ORG", "Justice Department/ORG"),
        ("BBC/ORG", "British Broadcasting Corporation/ORG"),
        ("Ministry of Defence/ORG", "Defense Ministry/ORG"),
        ("World Health Organisation/ORG", "WHO/ORG"),
        ("US Navy/ORG", "United States Navy/ORG"),
        ("Boeing Co./ORG", "Boeing/ORG"),
        ("Al Jazeera/ORG", "al-Jazira/ORG"),
        ("Raqqa/LOC", "Rakka/LOC"),
        ("Muammar Gaddafi/PER", "Moammar Kadhafi/PER"),
        ("Zelenskyy/PER", "Volodymyr Zelensky/PER"),
        ("Mohamed Morsi/PER", "Muhammad Mursi/PER"),
        ("Schröder/PER", "Gerhard Schroeder/PER"),
        ("Lech Wałęsa/PER", "Walesa/PER"),
        ("Bashar Assad/PER", "Bashar al-Asad/PER"),
        ("Kim Jong-un/PER", "Kim Jongun/PER"),
        ("Joe Biden/PER", "Joseph R. Biden/PER"),
        ("J. Rowling/PER", "Joanne Rowling/PER"),
        ("Queen Elizabeth/PER", "Elizabeth II/PER"),
    ],
)
def test_only_version_2_matches_other_names_of_one_thing(one, other):
    assert names_match(BY_THING, one, other)
    assert not names_match(BY_HEAD, one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Trump/PER/President", "Melania Trump/PER"),
        ("President Trump/PER", "Melania Trump/PER"),
        ("Prime Minister May/PER", "Philip May/PER"),
        ("President Obama/PER", "First Lady Obama/PER"),
        ("Clinton/PER/President", "Clinton/PER/Legislator"),
        ("Mr Okafor/PER", "Mrs Okafor/PER"),
        ("Mr Okafor/PER", "Susan Okafor/PER"),
        ("Al Gore/PER", "Tipper Gore/PER"),
        ("Henry VII/PER", "Henry VIII/PER"),
        ("Kim Jong-un/PER", "Kim Jong-il/PER"),
        ("Obama/PER", "Osama/PER"),
        ("Iran/LOC", "Iraq/LOC"),
        ("Austrian/MISC", "Australia/LOC"),
        ("Niger/LOC", "Nigerian/MISC"),
        ("Colombia/LOC", "Columbia/LOC"),
        ("Sudan/LOC", "South Sudan/LOC"),
        ("Guinea/LOC", "Papua New Guinea/LOC"),
        ("Mexico/LOC", "Mexico City/LOC"),
        ("India/LOC", "Indian Ocean/LOC"),
        ("American/MISC", "Latin American/MISC"),
        ("Europe/LOC", "European Union/ORG"),
        ("UN/ORG", "University of Nairobi/ORG"),
        ("ISS/ORG", "Islamic State/ORG"),
        ("G7/ORG", "G77/ORG"),
        ("Syrian Army/ORG", "Turkish Army/ORG"),
        ("General Motors/ORG", "Motors/ORG"),
        ("University of Washington/ORG", "Washington University/ORG"),
    ],
)
def test_version_2_keeps_different_things_apart(one, other):
    assert not names_match(BY_THING, one, other)


@pytest.mark.parametrize("other", ["Donald Trump/PER", "Trump/PER", "Mr Trump/PER", "Ivanka Trump/PER/President"])
def test_an_office_still_matches_its_holder(other):
    assert names_match(BY_THING, "Trump/PER/President", other)


def test_titles_are_read_from_the_text_around_the_names():
    couple = BY_THING.names_of(knowledge("Okafor/PER", "Okafor/PER"), "Mr. Okafor waves to Mrs. Okafor.")
    assert [name.gender for name in couple] == ["male", "female"]


@pytest.mark.parametrize(
    ("one", "other", "by_head", "by_thing"),
    [
        ("a military convoy", "convoy of trucks", True, True),
        ("the Syrian army", "army", True, True),
        ("the Syrian army", "Syria's army", True, True),
        ("the Syrian army", "the army of Syria", True, True),
        ("30 soldiers", "two soldiers", True, True),
        ("eastern Aleppo", "Aleppo", True, True),
        ("a soldier", "soldiers", False, True),
        ("north korean troops", "DPRK troops", True, True),
        ("the u.s.", "america", False, True),
        ("north korea", "South Korea", True, False),
        ("the Syrian army", "the Turkish army", True, False),
        ("troops from Russia", "Ukrainian troops", True, False),
        ("government forces", "rebel forces", True, False),
        ("house", "White House", True, False),
        ("convoy", "village", False, False),
    ],
)
def test_arguments_that_are_not_both_names(one, other, by_head, by_thing):
    names = ("Aleppo/LOC", "South Korea/LOC", "White House/LOC")
    assert arguments_match(BY_HEAD, one, other, *names) == by_head
    assert arguments_match(BY_THING, one, other, *names) == by_thing


def test_exact_matching_forgives_only_case_and_punctuation():
    assert names_match(EXACT, "Al-Qaeda/ORG", "al - qaeda/MISC")
    assert not names_match(EXACT, "Mugabe/PER", "Robert Mugabe/PER")
    assert not names_match(EXACT, "US/LOC", "United States/LOC")
    assert not arguments_match(EXACT, "military convoy", "convoy")


@pytest.mark.parametrize("matching", [BY_HEAD, BY_THING, EXACT])
def test_an_argument_matches_in_its_own_role_only(matching):
    sides = (knowledge(triples=[("Attack", role, "convoy")]) for role in ("Target", "Attacker"))
    assert not matching.agreement(*map(matching.triples_of, sides)).matched


@pytest.mark.parametrize("matching", [BY_HEAD, BY_THING])
def test_a_surname_matches_one_name_only_and_repeats_gain_nothing(matching):
    found = matching.names_of(knowledge("Mugabe/PER", "Mugabe/PER", "MUGABE/PER"))
    result = matching.agreement(found, matching.names_of(knowledge("Grace Mugabe/PER", "Robert Mugabe/PER")))
    assert (len(result.matched), len(result.missed), len(result.invented)) == (1, 1, 0)


def test_no_name_stands_for_two_things_in_the_tables():
    for file_name in ("places.txt", "groups.txt"):
        for line in files(tables.__package__).joinpath(file_name).read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                names = line.split(", ")
                assert {tables.thing_named(name_words(name)) for name in names} == {names[0]}


WORDS = ["kim", "lee", "of", "the", "a", "b", "ab", "al", "ii", "us", "american", "army", "mrs", "president", "trump"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
NAMES = st.lists(st.tuples(TEXTS, st.sampled_from(["PER", "LOC"])).map("/".join), max_size=6)


@pytest.mark.parametrize("matching", [BY_HEAD, BY_THING, EXACT])
@settings(max_examples=50, derandomize=True, deadline=None)
@given(one=NAMES, other=NAMES)
def test_matching_is_symmetric_and_ignores_order(matching, one, other):
    def matched(found, wanted):
        return len(matching.agreement(*(matching.names_of(knowledge(*side)) for side in (found, wanted))).matched)

    assert matched(one, other) == matched(other, one) == matched(one[::-1] * 2, other[::-1])
    assert matched(one, one) == len(matching.names_of(knowledge(*one)))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(names=NAMES, arguments=st.lists(TEXTS, max_size=6))
def test_facts_that_are_the_same_share_a_key(names, arguments):
    extracted = knowledge(*names, triples=[("Attack", "Target", text) for text in arguments])
    facts = BY_THING.mentions(extracted, "") + BY_THING.triples_of(extracted)
    for one in facts:
        assert BY_THING.same(one, one)
        for other in facts:
            assert BY_THING.same(one, other) == BY_THING.same(other, one)
            assert not BY_THING.same(one, other) or set(BY_THING.keys(one)) & set(BY_THING.keys(other))
