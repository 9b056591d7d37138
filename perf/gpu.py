"""Every CUDA path on generated input: does it give the CPU's result, and how fast is it?

python perf/gpu.py [STEP...]

One process computes each step's reference on the CPU, in float32. Another repeats the step on the GPU, in the precision
that a user gets by default, and then times it on more input. Without a GPU that process uses the CPU too. The exit
status is 1 if a step fails or its results differ.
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
from gpu_steps import STEPS, Inputs

_GPU_SCALE = 32  # a GPU is timed on this many times the CPU's input


@dataclass
class Outcome:
    result: object = None
    per_second: float = 0
    error: str = ""


def run_steps(names, folder, role):
    """In a process of its own, since torch chooses its device once."""
    outcomes = {}
    for name in names:
        print(f"{role}: {name}", file=sys.stderr, flush=True)
        try:
            outcomes[name] = run_step(STEPS[name], Inputs(folder, folder / role / name), role)
        except Exception as error:  # so that one run shows every step that fails
            traceback.print_exc()
            outcomes[name] = Outcome(error=f"{type(error).__name__} in the {role}'s run")
    (folder / f"{role}.pickle").write_bytes(pickle.dumps(outcomes))


def run_step(step, inputs, role):
    if role == "reference":
        return Outcome(step.result(inputs, "float32"))
    has_gpu = torch.cuda.is_available()
    allocations = torch.cuda.memory_stats().get("allocation.all.allocated", 0)
    result = step.result(inputs, "auto")
    if has_gpu and torch.cuda.memory_stats().get("allocation.all.allocated", 0) == allocations:
        return Outcome(error="it did not use the GPU")
    work, amount = step.workload(inputs, _GPU_SCALE if has_gpu else 1)
    start = time.perf_counter()
    work()
    return Outcome(result, amount / (time.perf_counter() - start))


def in_new_process(names, folder, role):
    environment = {**os.environ, "CTXCAP_CACHE": str(folder / role), "HF_DATASETS_CACHE": str(folder / "datasets")}
    if role == "reference":
        environment["CUDA_VISIBLE_DEVICES"] = ""
    subprocess.run([sys.executable, __file__, *names, "--role", role, "--folder", folder], env=environment, check=True)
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
    parser.add_argument("--role", help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names = arguments.steps or list(STEPS)
    if unknown := set(names) - set(STEPS):
        parser.error(f"there is no step {min(unknown)}; choose from {', '.join(STEPS)}")
    if arguments.role:
        run_steps(names, arguments.folder, arguments.role)
        return
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        references = in_new_process(names, Path(folder), "reference")
        candidates = in_new_process(names, Path(folder), "candidate")
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "No GPU, so the CPU"
    print(f"{device}, with torch {torch.__version__}, against the CPU in float32:")
    passed = [report(name, references[name], candidates[name]) for name in names]
    print(f"It took {time.perf_counter() - start:.0f} s.")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
