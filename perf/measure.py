"""Wall time, processor time and peak memory of a whole command. Linux only."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

CTXCAP = (sys.executable, "-m", "ctxcap")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    processor_seconds: float  # which other work on the machine disturbs far less

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(*command: object, runs: int = 3) -> Cost:
    """The median time of some runs, and the most memory that the process and its children held at once."""
    costs = sorted((_run(command, watch_memory=False) for _ in range(runs)), key=lambda cost: cost.seconds)
    return replace(costs[runs // 2], megabytes=_run(command, watch_memory=True).megabytes)


def print_growth(what: str, usual: Cost, tenfold: Cost) -> None:
    """`what` is the part of the input that was made ten times as large."""
    print(f"The usual size: {usual}. Ten times {what}: {tenfold}.")
    print(
        f"Time x {tenfold.seconds / usual.seconds:.1f}, memory x {tenfold.megabytes / usual.megabytes:.2f}.", flush=True
    )


def _run(command: tuple[object, ...], *, watch_memory: bool) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        used_before = processor_seconds()
        peak = 0
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        while watch_memory and process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(0.005)
        if process.wait():
            errors.seek(0)
            sys.exit(errors.read())
    return Cost(time.perf_counter() - start, peak / 1000, processor_seconds() - used_before)


def processor_seconds() -> float:
    """Of all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _kilobytes(pid: int) -> int:
    """Proportional set size, which counts a page that two processes share once."""
    total = 0
    with suppress(OSError, IndexError):  # the process has just ended
        total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_kilobytes(int(child)) for child in children.read_text().split())
    return total
