import os
import subprocess
import sys

import pytest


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
