"""The controls, and the names that `template` finds."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from ctxcap.baselines.registry import controls_for
from ctxcap.baselines.untrained.controls import Names, Template
from ctxcap.benchmark.dataset.folder import open_split
from locations import DATA

from ctxcap import predict

NEWS = DATA / "news-format-1"
CAST = "Ilka Borun (Ann Actor)\nDr. Mara Voss (Bea Actor)\nTam (Cy Actor)"


def test_title_context_and_constant():
    rows = open_split(NEWS).rows("id", "title", "contexts")
    assert predict("title", NEWS) == {row["id"]: row["title"] for row in rows}
    assert [text.split() for text in predict("context", NEWS).values()] == [row["contexts"][0].split() for row in rows]
    (constant,) = set(predict("constant", NEWS).values())
    assert {"caption": constant} in open_split(NEWS, split="train").rows("caption")


@pytest.mark.parametrize(
    ("context", "name"),
    [
        ("INT. HALL - DAY\nThe door opens. The cat sees Ilka. The end. Bo greets ILKA.", "Ilka"),
        ("Rain falls. Rain again. Dr. Élan's coat is wet with rain.", "Élan"),
        ("She waits. It is dark.", "Someone"),
    ],
)
def test_the_template_takes_the_commonest_name(context, name):
    assert Template().predict([{"contexts": [context]}]) == [f"{name} looks at the door."]


@pytest.mark.parametrize(
    ("contexts", "caption"),
    [
        (["In Oslo, Voss warns Tam. Then Voss leaves Oslo.", CAST], "Voss and Tam"),
        (["A storm wakes Tam.", CAST], "Tam and Ilka"),
        ([CAST], "Ilka and Mara"),
        (["Bo greets Ilka. Then Ilka and Tam sit. Then Tam sighs."], "Ilka and Tam"),
        ([], "Someone"),
    ],
)
def test_the_names_control_takes_the_two_likeliest_characters(contexts, caption):
    names = Names()
    names.prepare(SimpleNamespace(task=SimpleNamespace(lists_cast=True)))
    assert names.predict([{"contexts": contexts}]) == [caption]


def test_controls_need_no_training_split(tmp_path):
    dataset = shutil.copytree(NEWS, tmp_path / "test-only")
    manifest = json.loads((dataset / "manifest.json").read_text())
    for config in manifest["configs"].values():
        config["splits"] = {"test": config["splits"]["test"]}
    (dataset / "manifest.json").write_text(json.dumps(manifest))
    assert all(predict(name, dataset) for name in controls_for(dataset))
    assert set(predict("constant", dataset).values()) == {"Someone looks at the door."}


def test_a_dataset_gets_the_controls_whose_inputs_it_has():
    assert controls_for(NEWS) == ["constant", "template", "context", "title"]
    assert controls_for(DATA / "format-1") == ["constant", "template", "names", "context"]
    assert controls_for(DATA / "format-1", "lsmdc-star") == ["constant"]


@pytest.mark.slow
def test_text_predictors_import_nothing_heavy():
    program = (
        "import ctxcap, sys\n"
        "from ctxcap.benchmark.install import HEAVY_PACKAGES\n"
        f"for name in 'lead constant template names context title'.split(): ctxcap.predict(name, {str(NEWS)!r})\n"
        "assert not HEAVY_PACKAGES.keys() & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
