"""What the processor or the GPU can do, and how torch shares the processor."""

import os


def let_idle_threads_sleep() -> None:
    """Takes effect if it is called before torch is imported. A user's own setting is kept.

    OpenMP's threads spin while they wait for each other. When another program has one of the cores, a spinning thread
    keeps the very thread that it waits for from running, and small steps become ten times as slow.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def usable_cores() -> int:
    """Those that this process may run on, which a scheduler can make fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def has_bfloat16(device_type: str) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    import torch

    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    if device_type != "cpu" or not (capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")):
        return False
    # oneDNN does the products, and ONEDNN_MAX_CPU_ISA can keep it from those instructions.
    return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
