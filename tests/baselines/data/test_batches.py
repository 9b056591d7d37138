"""Stacking frames, and reading batches ahead."""

import threading

import numpy as np
import pytest
import torch
from ctxcap.baselines.data.batches import prefetched, stack_frames

NOT_THE_CPU = torch.device("meta")


def test_frames_stay_float16_are_evenly_spaced_and_padded():
    long, short = (np.arange(frames, dtype=np.float16)[:, None].repeat(2, 1) + 1 for frames in (9, 2))
    frames, mask = stack_frames([long, short], 3)
    assert (frames.dtype, frames.shape) == (torch.float16, (2, 3, 1, 2))
    assert frames[:, :, 0, 0].tolist() == [[1, 5, 9], [1, 2, 0]]
    assert mask.tolist() == [[True, True, True], [True, True, False]]


def test_for_a_device_batches_are_loaded_ahead_in_order_and_never_all_at_once():
    loaded = [threading.Event() for _ in range(10)]

    def load(number):
        loaded[number].set()
        return number

    batches = prefetched(load, range(10), NOT_THE_CPU)
    assert next(batches) == 0
    assert loaded[2].wait(30)
    assert not loaded[3].is_set()
    assert list(batches) == list(range(1, 10))


def test_an_error_while_loading_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(prefetched(lambda number: 1 / number, [1, 0, 1], NOT_THE_CPU))
