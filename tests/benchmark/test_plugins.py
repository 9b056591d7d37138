import json
import sys

import pytest
from ctxcap.benchmark.plugins import import_object, is_import_name

from ctxcap import InputError


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("text", ["C:\\runs\\one", "C:/runs", "meteor", "runs/a:b", "module:", ":name"])
def test_paths_and_plain_names_name_no_code(text):
    assert not is_import_name(text)


def test_a_module_in_the_current_folder_is_found_but_shadows_nothing(tmp_path):
    (tmp_path / "plugin_in_this_folder.py").write_text("ANSWER = 42")
    (tmp_path / "json.py").write_text("loads = None")
    assert import_object("plugin_in_this_folder:ANSWER", "metric") == 42
    assert import_object("json:loads", "metric") is json.loads


@pytest.mark.parametrize("name", ["no_such_module:thing", "json:no_such_name"])
def test_a_missing_one_is_named(name):
    with pytest.raises(InputError, match=f"no metric '{name}'"):
        import_object(name, "metric")
