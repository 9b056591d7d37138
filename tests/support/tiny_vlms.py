"""Real architectures of video-language models, tiny and with random weights."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

WORDS = ["what", "is", "it", "a", "red", "blue", "dog", "user", "assistant"]
TEMPLATE = (
    "{% for message in messages %}{{ message.role }} {% for part in message.content %}"
    "{% if part.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}<|im_end|>{% endfor %} assistant"
)
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def tokenizer_with(special_tokens, **names):
    vocabulary = {token: number for number, token in enumerate(["?", *special_tokens, *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.add_special_tokens(special_tokens)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names)


def write_qwen3_vl(folder, positions=200):
    """The default model's architecture. Its tokenizer has no padding token."""
    special = ["<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
    tokenizer = tokenizer_with(special, eos_token="<|im_end|>")
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [4, 2, 2]}
    text = {"vocab_size": len(tokenizer), "head_dim": 16, "num_key_value_heads": 2, "initializer_range": 0.5}
    vision = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": 32}
    config = transformers.Qwen3VLConfig(
        text_config={**SIZES, **text, "rope_parameters": rope, "max_position_embeddings": positions},
        vision_config={**vision, "deepstack_visual_indexes": [0]},
        vision_start_token_id=2,
        vision_end_token_id=3,
        image_token_id=4,
        video_token_id=5,
    )
    torch.manual_seed(0)
    transformers.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)
    images = transformers.Qwen2VLImageProcessor(patch_size=16)
    videos = transformers.Qwen3VLVideoProcessor()
    transformers.Qwen3VLProcessor(images, tokenizer, videos, chat_template=TEMPLATE).save_pretrained(folder)
    return folder


def write_blip(folder):
    """A model without a chat template."""
    tokenizer = tokenizer_with(["[PAD]", "[CLS]", "[SEP]"], pad_token="[PAD]")
    text = {"vocab_size": len(tokenizer), "pad_token_id": 1, "bos_token_id": 2, "sep_token_id": 3}
    config = transformers.BlipConfig(text_config={**SIZES, **text}, vision_config={**SIZES, "image_size": 32})
    torch.manual_seed(0)
    transformers.BlipForConditionalGeneration(config).save_pretrained(folder)
    images = transformers.BlipImageProcessor(size={"height": 32, "width": 32})
    transformers.BlipProcessor(images, tokenizer).save_pretrained(folder)
    return folder
