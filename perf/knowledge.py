"""The extractors' quality and speed, and how well names are matched.

python perf/knowledge.py entities FILE.conll   names against a file of `word tag` lines
python perf/knowledge.py linked FILE.jsonl     matching, against lines of {"text", "mentions": [{"span", "entity"}]}
python perf/knowledge.py speed TEXTS           whole processes of `ctxcap extract`, each with an empty cache
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import combinations, groupby
from pathlib import Path

from ctxcap.benchmark.knowledge.extraction import DEFAULT_EXTRACTOR, BuiltIn
from ctxcap.benchmark.knowledge.matching import BY_HEAD, BY_THING, EXACT
from measure import CTXCAP, processor_seconds

import ctxcap

TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG", "MIS": "MISC", "FAC": "LOC", "NOR": "MISC", "PRO": "MISC"}


def read_conll(path):
    for filled, lines in groupby(path.read_text(encoding="utf-8").splitlines(), lambda line: len(line.split()) > 1):
        words = []
        entities = []
        before = "O"
        for word, *_, tag in map(str.split, lines if filled else ()):
            if kind := TYPES.get(tag[2:5].upper()):
                if tag[0] == "I" and tag[2:] == before[2:]:
                    entities[-1]["text"] += f" {word}"
                else:
                    entities.append({"text": word, "type": kind})
            words.append(word)
            before = tag
        if words and words != ["-DOCSTART-"]:
            yield " ".join(words), {"entities": entities, "events": []}


def f1(found, wanted):
    """Of two lists with a Counter for each text."""
    matched = sum((ours & theirs).total() for ours, theirs in zip(found, wanted, strict=True))
    return 2 * matched / sum(counter.total() for counter in (*found, *wanted))


def entities(path):
    texts, gold = zip(*read_conll(Path(path)), strict=True)
    copies = [" ".join(re.findall(r"\w+|[^\w\s]", text.lower())) for text in texts]

    def typed(results):
        return [Counter({(BY_HEAD.words(e["text"]), e["type"]) for e in result["entities"]}) for result in results]

    both = ctxcap.extract([text for pair in zip(texts, copies, strict=True) for text in pair])
    for name, found in (("as written", both[::2]), ("lower-cased and tokenised", both[1::2])):
        results = [BY_HEAD.agreement(*map(BY_HEAD.names_of, pair)) for pair in zip(found, gold, strict=True)]
        matched = sum(len(result.matched) for result in results)
        wrong = sum(len(result.missed + result.invented) for result in results)
        whole = f1(typed(found), typed(gold))
        print(f"{name}: F1 {2 * matched / (2 * matched + wrong):.4f}; whole name and type {whole:.4f}")


def linked_spellings(document):
    """Each capitalised spelling that the document links to one thing: the thing, and the words around its first use."""
    text = document["text"]
    things = {}
    surroundings = {}
    for mention in document["mentions"]:
        start, end = mention["span"]
        spelling = " ".join(text[start:end].split())
        if spelling != spelling.lower() and re.fullmatch(r"Q\d+", str(mention["entity"])):
            things.setdefault(spelling, set()).add(mention["entity"])
            before = text[:start].split()[-5:]
            after = text[end:].split()[:3]
            surroundings.setdefault(spelling, " ".join([*before, spelling, *after]))
    return [(spelling, *found, surroundings[spelling]) for spelling, found in things.items() if len(found) == 1]


def linked(path):
    """Over the pairs of different spellings within a document, of which the extractor finds both as names."""
    lines = Path(path).read_text(encoding="utf-8").split("\n")
    documents = [linked_spellings(json.loads(line)) for line in lines if line]
    texts = [surroundings for spellings in documents for _, _, surroundings in spellings]
    # Both extractors find the same names, and this one is quicker.
    extracted = dict(zip(texts, ctxcap.extract(texts, extractor="bert-ace-1", precision="auto"), strict=True))
    pairs = []
    for spellings in documents:
        names = {
            spelling.lower(): (entity, thing)
            for spelling, thing, surroundings in spellings
            for entity in extracted[surroundings]["entities"]
            if entity["text"] == spelling
        }
        pairs += combinations(names.values(), 2)
    same = sum(one[1] == other[1] for one, other in pairs)
    print(f"{len(pairs):,} pairs of spellings, of which {same:,} name one thing")
    for version, matching in (("1", BY_HEAD), ("2", BY_THING), ("exact", EXACT)):
        verdicts = []
        for (one, thing), (other, other_thing) in pairs:
            sides = (matching.names_of({"entities": [entity], "events": []}) for entity in (one, other))
            if matching.agreement(*sides).matched:
                verdicts.append(thing == other_thing)
        right = verdicts.count(True)
        print(f"version {version}: precision {right / max(1, len(verdicts)):.3f}, recall {right / same:.3f}")


def print_agreement(found, exact):
    for kind in ("entities", "events"):
        sides = [[Counter(map(json.dumps, result[kind])) for result in side] for side in (found, exact)]
        print(f"{kind}: F1 {f1(*sides):.4f} against the exact path's {sum(map(Counter.total, sides[1])):,}")


def timed_extraction(path, extractor, precision):
    """The results, and the time by the clock."""
    command = (*CTXCAP, "extract", path, "--extractor", extractor, "--precision", precision)
    with tempfile.TemporaryDirectory() as cache:
        used_before = processor_seconds()
        start = time.perf_counter()
        output = subprocess.check_output(command, env=os.environ | {"CTXCAP_CACHE": cache})
        wall = time.perf_counter() - start
    seconds = processor_seconds() - used_before
    print(f"{extractor}, {precision}: {seconds:.1f} s of processor time, {wall:.1f} s in all", flush=True)
    return [json.loads(line) for line in output.splitlines()], wall


def speed(path):
    BuiltIn().fetch_model()
    rounded, auto_seconds = timed_extraction(path, DEFAULT_EXTRACTOR, "auto")
    exact, exact_seconds = timed_extraction(path, DEFAULT_EXTRACTOR, "float32")
    _, old_seconds = timed_extraction(path, "bert-ace-1", "float32")
    print(f"The exact path takes {exact_seconds / old_seconds:.2f} times as long as bert-ace-1's.")
    print(f"auto is {exact_seconds / auto_seconds:.2f} times as fast as the exact path,", end=" ")
    print(f"and {old_seconds / auto_seconds:.2f} times as fast as bert-ace-1's.")
    print_agreement(rounded, exact)


if __name__ == "__main__":
    {"entities": entities, "linked": linked, "speed": speed}[sys.argv[1]](*sys.argv[2:])
