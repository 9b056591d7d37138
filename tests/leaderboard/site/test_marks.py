from ctxcap.benchmark.metrics.base import OUTCOMES, Finding
from ctxcap.leaderboard.site.marks import mark_caption
from hypothesis import given
from hypothesis import strategies as st


def marked(caption, reference="", **texts):
    """The caption with its marks in brackets, and the marks that are listed under it."""
    findings = [Finding(outcome, text) for outcome in OUTCOMES for text in texts.get(outcome, [])]
    marks = mark_caption(caption, [reference], findings)
    for mark in sorted((mark for mark in marks if mark.span), key=lambda mark: mark.span, reverse=True):
        start, end = mark.span
        caption = f"{caption[:start]}[{mark.kind} {caption[start:end]}]{caption[end:]}"
    return caption, [(mark.kind, mark.text) for mark in marks if not mark.span]


def test_names_are_marked_whatever_their_case_accents_and_possessives():
    assert marked("Odíle's aunt, mara voss, and Mara run", matched=["odile", "Mara Voss"], invented=["Mara"]) == (
        "[matched Odíle]'s aunt, [matched mara voss], and [invented Mara] run",
        [],
    )


def test_a_small_word_is_not_painted_wherever_it_stands():
    caption = "The head of the Bank of Velmouth talks of a run of losses."
    assert marked(caption, matched=["Bank of Velmouth"], invented=["of"]) == (
        "The head of the [matched Bank of Velmouth] talks of a run of losses.",
        [("invented", "of")],
    )


def test_a_finding_marks_one_mention_in_its_own_spelling():
    assert (
        marked("They tell us the US will ban us.", invented=["US"])[0] == "They tell us the [invented US] will ban us."
    )
    assert marked("The US blames the US.", matched=["US"])[0] == "The [matched US] blames the US."
    assert marked("Odile sees Odile.", matched=["Odile"])[0] == "[matched Odile] sees Odile."


def test_an_exact_name_is_neither_invented_nor_its_half_missed():
    assert marked("Mara Voss waves.", "Crowds greet Mara Voss.", invented=["Mara Voss"], missed=["Mara", "Voss"]) == (
        "[unpaired Mara Voss] waves.",
        [],
    )
    assert marked("Mara Voss waves.", "Mara Voss nods.", matched=["Mara Voss"], missed=["Mara"]) == (
        "[matched Mara Voss] waves.",
        [],
    )


def test_a_name_within_another_name_is_still_a_mistake():
    assert marked("Talks in South Velland.", "Talks in Velland.", invented=["South Velland"], missed=["Velland"]) == (
        "Talks in [invented South Velland].",
        [("missed", "Velland")],
    )
    assert marked("Talks in Velland.", "Talks in South Velland.", invented=["Velland"], missed=["South Velland"]) == (
        "Talks in [invented Velland].",
        [("missed", "South Velland")],
    )


def test_words_in_the_wrong_role_stay_wrong_and_keep_their_label():
    findings = [Finding("invented", "Odile", ("Attack", "Attacker")), Finding("missed", "Odile", ("Attack", "Target"))]
    marks = mark_caption("Odile hits Tam.", ["Tam hits Odile."], findings)
    assert [(mark.kind, mark.label[1], mark.span) for mark in marks] == [
        ("invented", "Attacker", (0, 5)),
        ("missed", "Target", None),
    ]


TEXTS = st.text("ab Á.'\u0301", max_size=12)


@given(TEXTS, TEXTS, st.lists(st.builds(Finding, st.sampled_from(OUTCOMES), TEXTS), max_size=5))
def test_marks_never_overlap_and_only_missed_ones_hold_a_reference(caption, reference, findings):
    marks = mark_caption(caption, [reference], findings)
    edges = [edge for span in sorted(mark.span for mark in marks if mark.span) for edge in span]
    assert edges == sorted(edges)
    own = [finding.text for finding in findings if finding.outcome != "missed"]
    assert all(mark.text in caption or mark.text in own for mark in marks if mark.kind != "missed")
