"""Two processes on the CPU, in place of two GPUs."""

import json
import os
import socket
import subprocess
import sys

import pytest
from locations import DATA

from ctxcap import train

NEWS = DATA / "news-format-1"
SETTINGS = {"embedding": 8, "hidden": 8, "context_hidden": 4, "epochs": 2, "dropout": 0, "batch_size": 64}

# The default group stands for NCCL's, with a limit that the main process overruns in each of its lone jobs.
SCRIPT = """
import datetime, json, sys, time, weakref
import ctxcap
from ctxcap.baselines.training import loop, train, validation
from torch import distributed

def slowed(function):
    delays = [7]
    def call(*arguments):
        time.sleep(delays.pop() if delays else 0)
        return function(*arguments)
    return call

def watched(function):
    def call(**options):
        group = function(**options)
        groups.append(weakref.ref(group))
        return group
    return call

groups = []
distributed.new_group = watched(distributed.new_group)
distributed.init_process_group("gloo")
distributed.group.WORLD.set_timeout(datetime.timedelta(seconds=5))
if distributed.get_rank() == 0:
    train.load_stages = slowed(train.load_stages)
    train.save_run = slowed(train.save_run)
    loop.Trainer._save = slowed(loop.Trainer._save)
    validation.Validation.measure = slowed(validation.Validation.measure)
ctxcap.train("s2vt-pointer", sys.argv[1], sys.argv[2], preset="small", settings=json.loads(sys.argv[3]))
assert [group() for group in groups] == [None], "a group that outlives the run can abort Python's exit"
"""


@pytest.mark.slow
def test_two_processes_share_the_work_and_outwait_the_limit_of_the_gpus_group(tmp_path):
    settings = SETTINGS | {"stop_on": "rouge_l", "caption_words": 12}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    group |= {"ACCELERATE_USE_CPU": "1", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    command = [sys.executable, "-c", SCRIPT, NEWS, tmp_path / "two", json.dumps(settings)]
    processes = [
        subprocess.Popen(command, env=os.environ | group | {"RANK": rank, "LOCAL_RANK": rank}) for rank in "01"
    ]
    try:
        assert [process.wait(400) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    runs = tmp_path / "two", train("s2vt-pointer", NEWS, tmp_path / "one", preset="small", settings=settings)
    two, one = ([json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()] for run in runs)
    assert [entry["validation"] for entry in two] == pytest.approx([entry["validation"] for entry in one], rel=0.02)
    assert [entry["loss"] for entry in two] != [entry["loss"] for entry in one]  # each is of its own share
