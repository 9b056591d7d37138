"""The one choice of device, what it can do, and how torch shares the processor."""

import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from .errors import InputError

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)

DEVICE_VARIABLE = "CTXCAP_DEVICE"


class Sliceable(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Self: ...


Batch = TypeVar("Batch", bound=Sliceable)
Result = TypeVar("Result")


def let_idle_threads_sleep() -> None:
    """Takes effect if it is called before torch and NumPy are imported. A user's own setting is kept.

    OpenMP's threads spin while they wait for each other. When another program has one of the cores, a spinning thread
    keeps the very thread that it waits for from running, and small steps become ten times as slow.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # NumPy's threads spin for 2 to this power cycles. With the default of 28, that is a fifth of `score`'s work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def usable_cores() -> int:
    """Those that this process may run on, which a scheduler can make fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def choose_device(name: str | None = None) -> "torch.device":
    """The one that `name` or CTXCAP_DEVICE names, such as "cpu" or "cuda:1". Else CUDA, Apple's MPS or the CPU."""
    import torch

    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    if counts["cuda"] and not torch.cuda.is_available():  # a card whose driver is too old for this torch
        counts["cuda"] = 0
    name = name or os.environ.get(DEVICE_VARIABLE) or next(kind for kind, count in counts.items() if count)
    known = [form for kind, count in counts.items() for index in range(count) for form in (kind, f"{kind}:{index}")]
    if name.strip().lower() not in known:
        kinds = ", ".join(kind for kind, count in counts.items() if count)
        raise InputError(f"torch finds no device {name!r:.50} here. Name one of these, or none: {kinds}.")
    return torch.device(name.strip().lower())


def has_bfloat16(device_type: str) -> bool:
    """In hardware. Emulated, as on NVIDIA's cards before Ampere and on most Macs, it is slower than float32."""
    import torch

    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device_type != "cpu" or not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        return False
    # oneDNN does the products, and these variables can keep it from the instructions.
    ceiling = (os.environ.get("ONEDNN_MAX_CPU_ISA") or os.environ.get("DNNL_MAX_CPU_ISA") or "ALL").upper()
    if not any(level in ceiling for level in ("ALL", "DEFAULT", "BF16", "FP16", "AMX", "AVX10")):
        return False
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def in_parts_that_fit(work: Callable[[Batch], Result], batch: Batch) -> list[Result]:
    """`[work(batch)]`. If the GPU runs out of memory, the results for its halves in order, halved again as needed.

    `batch` is a list, an array or a tensor. Only the work's own results may outlive a call that failed.
    """
    try:
        return [work(batch)]
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        if len(batch) <= 1:
            raise InputError(
                "The GPU has too little free memory for a single item. "
                f"Stop other programs that use it, or set {DEVICE_VARIABLE}=cpu."
            ) from error
    # Outside the `except`, whose traceback holds on to the tensors that filled the memory.
    log.info("The GPU ran out of memory, so a batch of %d is halved.", len(batch))
    middle = len(batch) // 2
    return in_parts_that_fit(work, batch[:middle]) + in_parts_that_fit(work, batch[middle:])


def is_out_of_memory(error: RuntimeError) -> bool:
    import torch

    # MPS, cuBLAS and cuDNN raise a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error) or "ALLOC_FAILED" in str(error)
