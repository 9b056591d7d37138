"""Our numbers beside pycocoevalcap's, on seeded text that exercises every rule and matcher."""

import random
import shutil

import pytest
from ctxcap.benchmark.text.tokenizer import tokenize
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

from ctxcap import score

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="pycocoevalcap's tokenizer and METEOR need Java")

# Each line's phrases match one another by stem, synonym or paraphrase, or by a quirk.
ALIKE = [
    line.split("|")
    for line in """the|a|the|this|of the|in the
    man|men|guy|a person|people
    kid|kids|children|child|young people
    runs|is running|ran|run|running
    car|cars|automobile|vehicle|a car
    big|bigger|large|huge|largest
    in front of|before|ahead of|next to|beside
    said|says|told|has said|stated
    the United States|the U.S.|America|US
    a lot of|many|a number of|several|lots of
    killed|died|dead|were killed|lost their lives
    evening|even|added|ad|university|universe|organic|organ
    c.|al|Aa|BB|No. 5|vs.
    isn't|is not|can't|cannot|won’t
    well-known|state-of-the-art|10-year-old|U.S.-led|and/or
    3.5|1,000|1 1/2|$20|£5|12:30|1990's
    café|Zoë's|O'Neil|rock 'n' roll|Москва|東京
    ,|.|(|)|"|--|...|?!|;|&""".replace("    ", "").splitlines()
]
ODD = """A B. I U.S u.k. Mr. no. etc. Inc. Miss. miss. gonna we're o'clock d'Arc y'all 'em '90s '99 ma'am ol' AT&T
R&amp;B 555 1234 (555) 5th anti- C++ #tag @user US$ <b> </b> :) ;-) ’s n’t 'tis e.g. Ph.D. fig. __ ½ € 😀
❤️ &quot; “ ” ‘ – … % * ' ` www.example.com example.org/a/b http://example.com/x?y=1 ann@example.org"""


def corpus(seed, size):
    rng = random.Random(seed)
    captions, references = {}, {}
    for number in range(size):
        meanings = rng.choices(ALIKE, k=rng.choice([1, 3, 6, 10, 15, 50]))

        def wording(meanings=meanings):
            cut = rng.randrange(len(meanings))
            return " ".join(rng.choice(m) for m in meanings[cut:] + meanings[:cut] if rng.random() < 0.9) + " now"

        references[number] = [wording() for _ in range(rng.randint(1, 4))]
        captions[number] = rng.choices([wording(), references[number][-1], ""], [20, 1, 1])[0]
    return captions, references


def java_tokens(texts):
    """Java looks into the next line, so each gets the same follower."""
    return PTBTokenizer().tokenize({0: [{"caption": line} for text in texts for line in (text, "A b")]})[0][::2]


@pytest.mark.slow
@needs_java
def test_tokenizer():
    rng, pieces = random.Random(0), ODD.split() + [phrase for line in ALIKE for phrase in line]
    endings = ["", "", "", ",", ".", "'s", ")", "!"]
    texts = [" ".join(rng.choice(pieces) + rng.choice(endings) for _ in range(6)) for _ in range(4000)]
    assert [tokenize(text) for text in texts] == java_tokens(texts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "theirs"),
    [pytest.param("meteor", Meteor, marks=needs_java), ("rouge_l", Rouge), ("cider", Cider), ("bleu_4", Bleu)],
)
def test_scores_of_the_corpus_and_of_each_item(name, theirs):
    captions, references = corpus(seed=0, size=600)
    whole, items = theirs().compute_score(
        {key: [tokenize(text) for text in texts] for key, texts in references.items()},
        {key: [tokenize(text)] for key, text in captions.items()},
    )
    whole, items = (whole[3], items[3]) if name == "bleu_4" else (whole, items)
    ours = score(captions, references, metrics=[name])
    assert [item[name] / 100 for item in ours.per_item.values()] == pytest.approx(list(items), abs=1e-9)
    assert ours[name] / 100 == pytest.approx(whole, abs=1e-9)
