"""Keeping a caller's torch settings out of our numbers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch


@contextmanager
def full_precision() -> Iterator[None]:
    """Plain float32 within: no autocast, no TF32, and torch's own default dtype and device.

    A training loop that scores its captions often has all of these set otherwise. Load a network within it as well as
    running it there. Most of the settings belong to the process, so enter it before starting threads, not in each.
    """
    with ExitStack() as restore:
        for device_type in ("cpu", "cuda", "mps"):
            if torch.is_autocast_enabled(device_type):
                restore.enter_context(torch.autocast(device_type, enabled=False))
        if torch.get_default_device().type != "cpu":
            restore.enter_context(torch.device("cpu"))
        restore.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)

        for operation in _rounding_operations():
            restore.callback(setattr, operation, "fp32_precision", operation.fp32_precision)
            operation.fp32_precision = "ieee"
        # The older switch for the same thing, which torch requires to agree with those above.
        restore.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
        torch.set_float32_matmul_precision("highest")
        yield


def _rounding_operations() -> list[Any]:
    """Those that can be told to round float32 to TF32 or bfloat16. Convolutions on CUDA do so by default."""
    backends: Any = torch.backends
    cudnn, onednn = backends.cudnn, backends.mkldnn
    return [backends.cuda.matmul, cudnn.conv, cudnn.rnn, onednn.matmul, onednn.conv, onednn.rnn]
