import json
import unicodedata
from dataclasses import replace

import pytest
from ctxcap.benchmark.formats.references import load_references
from ctxcap.benchmark.scoring.scorer import SetScorer
from ctxcap.benchmark.text.languages import is_english, lacks_spaces
from ctxcap.benchmark.text.tokenizer import tokenize, tokenize_any_script, tokenizer_for
from ctxcap.benchmark.text.words import plain_words
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxcap import InputError, score

TAMIL = ["பூனை பால் குடிக்கிறது", "சிறுமி புத்தகம் படிக்கிறாள்"]
HINDI = ["बिल्ली दूध पीती है।", "लड़का घर गया।"]
GERMAN = ["Eine Katze sitzt auf dem Dach.", "Der Koch trägt einen Topf."]
CHINESE = ["一只猫看着窗外。", "厨师端着一口锅。"]


@pytest.mark.parametrize("word", ["குடிக்கிறது", "పిల్లి", "ಬೆಕ್ಕು", "പൂച്ച", "બિલાડી", "ਬਿੱਲੀ", "ବିଲେଇ", "බළලා", "বিড়াল", "बिल्ली"])
def test_an_indic_word_is_one_token(word):
    word = unicodedata.normalize("NFC", word)
    assert tokenize_any_script(f'"{word}", Mr. Rao’s {word}।') == f"{word} mr. rao 's {word}"


@pytest.mark.parametrize("texts", [TAMIL, HINDI])
def test_unrelated_indic_captions_score_nothing(texts):
    scores = score(texts[::-1], texts, metrics="rouge_l,cider")
    assert scores.scores == {"rouge_l": 0, "cider": 0}
    assert "tok:ptb-2" in scores.signature
    assert [len(plain_words(text)) for text in texts] == [len(text.split()) for text in texts]


def test_an_indic_name_is_not_found_in_other_words(tmp_path):
    (tmp_path / "r.json").write_text(json.dumps([{"id": 0, "caption": "राम घर जाता है", "names": ["राम"]}]))
    assert score(["रोम बड़ा है"], tmp_path / "r.json", metrics="name_recovery")["name_recovery"] == 0
    assert score(["राम सोता है"], tmp_path / "r.json", metrics="name_recovery")["name_recovery"] == 100


def test_a_pinned_board_keeps_the_first_tokenizer_and_its_metrics():
    references = replace(load_references(TAMIL, None, None, "test"), pinned_tokenizer="ptb-1")
    scores = SetScorer(references, "meteor,rouge_l", None).score(TAMIL[::-1])
    assert "tok:ptb-1" in scores.signature
    assert scores["rouge_l"] > 0


@settings(derandomize=True)
@given(st.text("ab Zé'’.,-3“—Ж"))
def test_text_without_marks_keeps_pycocoevalcap_s_tokens(text):
    assert tokenize_any_script(text) == tokenize(text)
    assert tokenizer_for([text]) == "ptb-1"


@pytest.mark.parametrize("forms", [("NFD", "NFC"), ("NFC", "NFD"), ("NFD", "NFD")])
def test_composed_and_decomposed_accents_are_the_same_text(forms):
    caption, reference = (unicodedata.normalize(form, "Zoë’s rosé-red café") for form in forms)
    assert score([caption], [reference], metrics="rouge_l")["rouge_l"] == 100


@pytest.mark.parametrize(
    "texts",
    [
        TAMIL,
        GERMAN,
        ["Un chat dort sur le toit."],
        ["Una niña lee en el jardín."],
        ["Кошка спит на крыше."],
        ["Seorang anak sedang membaca buku dengan ibunya."],
        ["Kissa nukkuu pöydällä.", "Tyttö syö leipää."],
    ],
)
def test_other_languages_are_not_english(texts):
    assert not is_english(texts)


@pytest.mark.parametrize(
    "texts",
    [["Two men at the Café de la Paix"], ["cat, roof, sun", "Square 1."], ["Zoë reads Война и мир on the bus."], []],
)
def test_english_has_the_benefit_of_the_doubt(texts):
    assert is_english(texts)


def test_a_metric_for_english_refuses_another_language_and_names_the_others():
    with pytest.raises(InputError, match=r"meteor cannot be scored.*only English.*rouge_l, cider, bleu_4"):
        score(GERMAN, GERMAN, metrics="meteor")
    by_default = score(GERMAN, GERMAN)
    assert list(by_default.scores) == ["rouge_l", "cider", "bleu_4"]
    assert list(by_default.left_out) == ["meteor"]
    with pytest.raises(InputError, match="only English"):
        score(TAMIL, TAMIL, metrics="cider", normalise="news")


def test_text_without_spaces_is_refused_until_it_is_segmented():
    segmented = [" ".join(text) for text in CHINESE]
    for captions, references in ((CHINESE, CHINESE), (CHINESE, segmented), (segmented, CHINESE)):
        with pytest.raises(InputError, match=r"no spaces.*jieba"):
            score(captions, references)
    assert score(segmented, segmented)["rouge_l"] == 100


def test_spaces_between_phrases_are_not_enough():
    assert lacks_spaces(["แมวนอนอยู่บนหลังคา เด็กอ่านหนังสือ"])
    assert not lacks_spaces(["แมว นอน อยู่ บน หลังคา"])
    assert not lacks_spaces(["猫 が 窓 の 外 を 見て いる 。"])
    assert not lacks_spaces(["A sign reads 東京国際空港 above the gate."])


@pytest.mark.parametrize(
    "captions",
    [["Ein Mann geht spazieren.", "Eine Katze sitzt am Fenster."], ["Ek aadmi chal raha hai.", "Billi baithi hai."]],
)
def test_two_short_captions_can_show_another_language(captions):
    with pytest.raises(InputError, match="only English"):
        score(captions, captions, metrics="meteor")
