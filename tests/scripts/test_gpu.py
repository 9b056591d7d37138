"""The check for GPUs, which must work where nothing can be downloaded."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "perf/gpu.py"


@pytest.mark.slow
def test_the_fact_score_runs_on_random_weights_without_a_download(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [sys.executable, SCRIPT, "--random-weights", "fact_score"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "agrees" in done.stdout
