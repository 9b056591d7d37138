"""A network that turns frames into one or more feature sets in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from timm.models.resnet import ResNet
from timm.models.vgg import VGG
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from ...benchmark.dataset.frames import Frames
from ...benchmark.errors import InputError
from ...benchmark.hardware import choose_device, has_bfloat16, in_parts_that_fit
from ...benchmark.networks.precision import full_precision
from .options import NAMED_SETS, SIGLIP, Layer, Precision

Features = NDArray[np.float16]  # frames x dims, or frames x places x dims

_SIZE = 224  # unless a model demands another


@dataclass(frozen=True)
class Recipe:
    """All that a worker needs to set a network up."""

    model: str
    layers: tuple[Layer, ...]
    dtype: str
    weights: Path | None

    @property
    def size(self) -> int:
        """The side of the square that frames are scaled to."""
        if self.model == SIGLIP:
            return _SIZE
        try:
            config = timm.get_pretrained_cfg(self.model, allow_unregistered=False)
        except RuntimeError as error:
            raise InputError(
                f"There is no feature set or timm model {self.model!r}. Give {NAMED_SETS}, or a "
                "name from `timm.list_pretrained()`, such as resnet50.a1_in1k."
            ) from error
        return int(config.input_size[-1]) if config and config.fixed_input_size else _SIZE

    @full_precision()
    def load(self) -> "Network":
        try:
            model = self._pretrained()
        except Exception as error:  # from timm, transformers, the Hub's client, its HTTP library or safetensors
            raise InputError(
                f"The weights of {self.model} could not be loaded from {self.weights or 'the Hugging Face Hub'}: "
                f"{str(error)[:300]}\nTry again, or give --weights a folder with the model's model.safetensors."
            ) from error
        return Network(model, self)

    def _pretrained(self) -> nn.Module:
        if self.model == SIGLIP:
            from .siglip import Siglip

            return Siglip(self.weights)
        overlay = {"file": str(self.weights)} if self.weights else None
        return timm.create_model(self.model, pretrained=True, pretrained_cfg_overlay=overlay)


def choose_dtype(precision: Precision) -> str:
    """For the hardware that this process can use."""
    if precision == "float32":
        return "float32"
    if choose_device().type != "cpu":
        return "float16"
    return "bfloat16" if has_bfloat16("cpu") else "float32"


class Network:
    def __init__(self, model: Any, recipe: Recipe) -> None:
        self.device = choose_device()
        self.batch_size = 128 if self.device.type == "cuda" else 8
        self._recipe = recipe
        self._dtype = getattr(torch, recipe.dtype)
        self._mean = 255 * torch.tensor(model.pretrained_cfg["mean"], device=self.device)
        self._std = 255 * torch.tensor(model.pretrained_cfg["std"], device=self.device)
        model.eval()
        if isinstance(model, ResNet):
            _fold_batch_norms(model)
        self._model = model.to(self.device, self._dtype, memory_format=torch.channels_last)

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """Of one frame's features, for each layer."""
        size = self._recipe.size
        return [output.shape[1:] for output in self._run(np.zeros((1, size, size, 3), np.uint8))]

    def __call__(self, frames: Frames) -> list[Features]:
        """At most `batch_size` frames. The batch is always filled, since its size would show in the last bits."""
        filled = np.zeros((self.batch_size, *frames.shape[1:]), np.uint8)
        filled[: len(frames)] = frames
        parts = in_parts_that_fit(self._run, filled)
        outputs = [np.concatenate(layer)[: len(frames)] for layer in zip(*parts, strict=True)]
        if not all(np.isfinite(output).all() for output in outputs):
            raise InputError(f"{self._recipe.model} gives values that float16 cannot hold. Choose another model.")
        return outputs

    @torch.inference_mode()
    def _run(self, frames: Frames) -> list[Features]:
        pixels = torch.from_numpy(frames)
        if self.device.type == "cuda":
            pixels = pixels.pin_memory().to(self.device, non_blocking=True)
        else:
            pixels = pixels.to(self.device)
        images = ((pixels - self._mean) / self._std).to(self._dtype).permute(0, 3, 1, 2)  # so, channels last
        return [output.half().cpu().numpy() for output in self._layers(images, self._recipe.layers)]

    def _layers(self, images: Tensor, layers: Sequence[Layer]) -> list[Tensor]:
        model = self._model
        if isinstance(model, VGG):  # KaVD attends to the last convolution, before its pooling
            spatial = model.features[:-1](images)
            final = model.features[-1](spatial)
        else:
            spatial = final = model.forward_features(images)
        return [
            _places(model, spatial) if layer == "map" else model.forward_head(final, pre_logits=True)
            for layer in layers
        ]


def _places(model: Any, spatial: Tensor) -> Tensor:
    """Frames x places x dims, row by row."""
    if spatial.ndim == 3:  # a transformer's tokens
        return spatial[:, getattr(model, "num_prefix_tokens", 0) :]
    if getattr(model, "output_fmt", "NCHW") != "NHWC":
        spatial = spatial.permute(0, 2, 3, 1)
    return spatial.flatten(1, 2)


def _fold_batch_norms(resnet: nn.Module) -> None:
    """In timm's ResNets a batch norm reads the convolution that is declared just before it."""
    for parent in list(resnet.modules()):
        for (conv_name, conv), (norm_name, norm) in pairwise(list(parent.named_children())):
            if type(conv) is nn.Conv2d and type(norm) is nn.BatchNorm2d:
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())
