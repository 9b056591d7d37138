import pytest
from ctxcap.benchmark.locking import claim_folder

from ctxcap import InputError


def claim(folder):
    return claim_folder(folder, lock_folder=".build", own_files=("manifest.json",), job="build")


def test_one_job_at_a_time(tmp_path):
    with claim(tmp_path), pytest.raises(InputError, match="Another build"), claim(tmp_path):
        pass
    with claim(tmp_path) as hidden:
        assert hidden.is_dir()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="other files"), claim(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
    with pytest.raises(InputError, match="is a file"), claim(tmp_path / "thesis.tex"):
        pass
