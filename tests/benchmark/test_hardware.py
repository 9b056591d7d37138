import os
import subprocess
import sys

import pytest
import torch
from ctxcap.benchmark.hardware import choose_device, has_bfloat16, in_parts_that_fit

from ctxcap import InputError


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the settings that GNU OpenMP prints")
@pytest.mark.parametrize(("users_policy", "spins"), [(None, False), ("ACTIVE", True)])
def test_torchs_threads_do_not_spin_unless_the_user_asks(users_policy, spins):
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    environment["OMP_DISPLAY_ENV"] = "VERBOSE"
    if users_policy:
        environment["OMP_WAIT_POLICY"] = users_policy
    command = [sys.executable, "-c", "import ctxcap, torch"]
    settings = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr
    assert "GOMP_SPINCOUNT" in settings
    assert ("GOMP_SPINCOUNT = '0'" not in settings) == spins


@pytest.mark.slow
def test_bfloat16_is_not_used_where_onednn_is_held_to_older_instructions():
    program = "from ctxcap.benchmark.hardware import has_bfloat16; print(has_bfloat16('cpu'))"
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "False"


def test_the_device_is_the_best_that_torch_finds_unless_one_is_named(monkeypatch):
    monkeypatch.delenv("CTXCAP_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert choose_device().type == "mps"
    assert not has_bfloat16("mps")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device().type == "cuda"
    monkeypatch.setenv("CTXCAP_DEVICE", "CPU")
    assert choose_device().type == "cpu"
    assert choose_device("cuda:1").index == 1
    for name in ("cuda:2", "gpu"):
        with pytest.raises(InputError, match="cuda, mps, cpu"):
            choose_device(name)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("full"), RuntimeError("MPS backend out of memory")])
def test_a_batch_is_halved_until_it_fits(error):
    def double(batch, room=3):
        if len(batch) > room:
            raise error
        return batch * 2

    parts = in_parts_that_fit(double, torch.arange(10))
    assert [part.tolist() for part in parts] == [[0, 2], [4, 6, 8], [10, 12], [14, 16, 18]]
    with pytest.raises(InputError, match="single item"):
        in_parts_that_fit(lambda batch: double(batch, room=0), torch.arange(2))


def test_another_error_is_not_taken_for_a_lack_of_memory():
    with pytest.raises(RuntimeError, match="shape"):
        in_parts_that_fit(lambda batch: batch.view(7), torch.arange(10))
