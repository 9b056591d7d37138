import pytest
import torch
from ctxcap.benchmark.networks.precision import full_precision


@pytest.fixture(autouse=True)
def own_settings():
    with full_precision():  # which puts back what a test sets
        yield


def product():
    values = torch.arange(64 * 64).reshape(64, 64) / 4099
    return values @ values


def test_a_callers_settings_change_nothing_and_are_put_back():
    plain = product()
    torch.set_default_dtype(torch.float64)
    torch.set_float32_matmul_precision("medium")
    with torch.autocast("cpu"), torch.device("meta"):
        with full_precision():
            assert torch.equal(product(), plain)
            assert product().dtype == torch.float32
            assert not torch.backends.cuda.matmul.allow_tf32
        assert torch.is_autocast_enabled("cpu")
        assert product().is_meta
    assert torch.get_default_dtype() == torch.float64
    assert torch.get_float32_matmul_precision() == "medium"


def test_the_newer_switch_for_tf32_is_put_back_too():
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    with full_precision():
        assert torch.backends.cuda.matmul.fp32_precision == torch.backends.cudnn.conv.fp32_precision == "ieee"
    assert torch.backends.cuda.matmul.fp32_precision == "tf32"
