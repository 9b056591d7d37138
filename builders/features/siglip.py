"""SigLIP's vision tower (Zhai et al. 2023), with the few methods of a timm model that `Network` calls."""

from pathlib import Path
from typing import Any, ClassVar

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import SiglipVisionConfig, SiglipVisionModel
from transformers.utils.logging import disable_progress_bar

from .options import SIGLIP

_REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"  # so that stored features never mix two sets of weights


class Siglip(nn.Module):
    pretrained_cfg: ClassVar[dict[str, Any]] = {"mean": (0.5, 0.5, 0.5), "std": (0.5, 0.5, 0.5)}

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        file = weights or hf_hub_download(SIGLIP, "model.safetensors", revision=_REVISION)
        tensors = {name: tensor for name, tensor in load_file(file).items() if not name.startswith(("text_", "logit_"))}
        disable_progress_bar()  # type: ignore[no-untyped-call]
        config = SiglipVisionConfig()  # its defaults are this model's
        loaded: Any = SiglipVisionModel.from_pretrained(
            None, config=config, state_dict=tensors, output_loading_info=True
        )
        model, report = loaded
        if report["missing_keys"]:  # transformers would leave them random
            raise ValueError(f"it has no {min(report['missing_keys'])}.")
        self.tower: Any = getattr(model, "vision_model", model)  # early releases of transformers 5 wrap it

    def forward_features(self, images: Tensor) -> Tensor:
        """Frames x 196 patches x 768."""
        patches = self.tower.encoder(inputs_embeds=self.tower.embeddings(images)).last_hidden_state
        normalised: Tensor = self.tower.post_layernorm(patches)
        return normalised

    def forward_head(self, patches: Tensor, pre_logits: bool) -> Tensor:
        """Frames x 768: the image embedding, not scaled to unit length."""
        pooled: Tensor = self.tower.head(patches)
        return pooled
