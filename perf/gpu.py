"""Every CUDA path on generated input: does it give the CPU's result, and how fast is it?

python perf/gpu.py [--random-weights] [STEP...]

One process computes each step's reference on the CPU, in float32. Another repeats the step on the GPU, in the precision
that `auto` chooses there, and then times it on more input. Without a GPU that process uses the CPU too. The exit
status is 1 if a step fails or its results differ. The models are a download of about 6 GB, unless --random-weights.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

import torch
from ctxcap.benchmark.hardware import choose_device
from ctxcap.benchmark.install import is_installed
from gpu_steps import STEPS, WORDS, Inputs
from random_models import RandomModels

_GPU_SCALE = 32  # a GPU is timed on this many times the CPU's input
_HARDWARE = {"cpu": "No GPU, so the CPU", "mps": "Apple's GPU"}


@dataclass
class Outcome:
    result: object = None
    per_second: float = 0
    error: str = ""


def run_steps(names, folder, role, random_weights):
    """In a process of its own, since torch chooses its device once."""
    models = RandomModels(folder / "models", WORDS) if random_weights else None
    if models:
        models.replace_pinned_models()
    outcomes = {}
    for name in names:
        print(f"{role}: {name}", file=sys.stderr, flush=True)
        try:
            outcomes[name] = run_step(STEPS[name], Inputs(folder, folder / role / name, models), role)
        except Exception as error:  # so that one run shows every step that fails
            traceback.print_exc()
            outcomes[name] = Outcome(error=f"{type(error).__name__} in the {role}'s run")
    (folder / f"{role}.pickle").write_bytes(pickle.dumps(outcomes))


def run_step(step, inputs, role):
    if role == "reference":
        return Outcome(step.result(inputs, "float32"))
    device = choose_device()
    allocations = cuda_allocations(device)
    result = step.result(inputs, "auto")
    if device.type == "cuda" and cuda_allocations(device) == allocations:
        return Outcome(error="it did not use the GPU")
    work, amount = step.workload(inputs, _GPU_SCALE if device.type == "cuda" else 1)
    start = time.perf_counter()
    work()
    return Outcome(result, amount / (time.perf_counter() - start))


def cuda_allocations(device):
    return torch.cuda.memory_stats(device).get("allocation.all.allocated", 0) if device.type == "cuda" else 0


def in_new_process(names, folder, role, random_weights):
    environment = {**os.environ, "CTXCAP_CACHE": str(folder / role), "HF_DATASETS_CACHE": str(folder / "datasets")}
    if role == "reference":
        environment |= {"CUDA_VISIBLE_DEVICES": "", "CTXCAP_DEVICE": "cpu"}
    command = [sys.executable, __file__, *names, "--role", role, "--folder", folder]
    if random_weights:
        command.append("--random-weights")
        environment["HF_HUB_OFFLINE"] = "1"
    subprocess.run(command, env=environment, check=True)
    return pickle.loads((folder / f"{role}.pickle").read_bytes())


def report(name, reference, candidate):
    """Prints the step's line, and says whether it passed."""
    step = STEPS[name]
    if reference.error or candidate.error:
        print(f"{name:<14}FAILED   {reference.error or candidate.error}")
        return False
    difference = step.difference(reference.result, candidate.result)
    passed = difference <= step.tolerance
    verdict = "agrees" if passed else "DIFFERS"
    comparison = f"{step.measure}: {difference:.2g}, of {step.tolerance:g} allowed"
    print(f"{name:<14}{verdict:<9}{comparison:<68}{candidate.per_second:>10,.2f} {step.unit} a second")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"by default all: {', '.join(STEPS)}")
    parser.add_argument("--random-weights", action="store_true", help="download nothing, and use seeded random models")
    parser.add_argument("--role", help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names = arguments.steps or list(STEPS)
    if unknown := set(names) - set(STEPS):
        parser.error(f"there is no step {min(unknown)}; choose from {', '.join(STEPS)}")
    if arguments.role:
        run_steps(names, arguments.folder, arguments.role, arguments.random_weights)
        return
    skipped = [name for name in names if not is_installed(*STEPS[name].packages)]
    names = [name for name in names if name not in skipped]
    if not names:
        parser.error(f"{skipped[0]} needs {', '.join(STEPS[skipped[0]].packages)}")
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        references = in_new_process(names, Path(folder), "reference", arguments.random_weights)
        candidates = in_new_process(names, Path(folder), "candidate", arguments.random_weights)
    device = choose_device()
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else _HARDWARE[device.type]
    weights = "random" if arguments.random_weights else "real"
    print(f"{hardware}, with torch {torch.__version__} and {weights} weights, against the CPU in float32:")
    passed = [report(name, references[name], candidates[name]) for name in names]
    for name in skipped:
        print(f"{name:<14}skipped  it needs {', '.join(STEPS[name].packages)}")
    print(f"It took {time.perf_counter() - start:.0f} s.")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
