"""The agreement of manual and automatic rankings."""

import json
import math

import pytest
from ctxcap.benchmark.scoring.agreement import kendall_tau
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError, export_manual_sample, manual_agreement


class Capitals:
    version = "capitals-for-agreement"

    def extract(self, texts):
        return [knowledge([word for word in text.split() if word.istitle()]) for text in texts]


def knowledge(names):
    return {"entities": [{"text": name, "type": "PER"} for name in names], "events": []}


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=7))
def test_kendalls_tau_equals_scipys(pairs):
    from scipy.stats import kendalltau

    first, second = zip(*pairs, strict=True)
    wanted = kendalltau(first, second).statistic
    assert kendall_tau(first, second) == (None if math.isnan(wanted) else pytest.approx(wanted))


def test_a_system_that_the_extractor_misjudges_lowers_the_agreement(tmp_path):
    references = {"1": "Oda meets Vek and Bo"}
    captions = {"lower": "oda meets vek and bo", "two": "Oda meets Vek", "one": "Oda waits"}
    files = [tmp_path / f"{system}.jsonl" for system in captions]
    for path in files:
        path.write_text(json.dumps({"id": "1", "caption": captions[path.stem]}))
    for path in export_manual_sample(files, tmp_path / "annotated", references):
        row = json.loads(path.read_text())
        path.write_text(json.dumps(row | knowledge(set(row["caption"].title().split()) & {"Oda", "Vek", "Bo"})))
    agreement = manual_agreement(tmp_path / "annotated", files, references, extractor=Capitals())
    assert agreement.manual["entity_f1"] == pytest.approx([100, 80, 50])
    assert agreement.automatic["entity_f1"] == pytest.approx([0, 80, 50])
    assert agreement.kendall_tau == {"entity_f1": pytest.approx(-1 / 3), "event_f1": None}
    assert "Entity F1 -0.33" in str(agreement)
    with pytest.raises(InputError, match="two or more"):
        manual_agreement(tmp_path / "annotated", files[:1], references)
