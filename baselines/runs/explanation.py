"""A page like Rimle's Figure 3: attention over the context, and p_gen under each word."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from ...benchmark.files import write_text
from ..models.base import Caption

_STYLE = """
body { font: 16px/1.6 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
section { border-top: 1px solid #ccc; content-visibility: auto; overflow-wrap: anywhere; }
h2 { font-size: 1rem; }
span { padding: 0 .15em; border-radius: .2em; }
.caption span { display: inline-block; margin-bottom: .3em; text-align: center; }
small { display: block; color: #444; }
"""


def write_explanation(path: Path, model: str, captions: Mapping[str, Caption]) -> None:
    sections = "\n".join(_section(key, caption) for key, caption in captions.items())
    page = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(model)}</title><style>{_STYLE}</style></head>
<body><h1>{escape(model)}</h1>
<p>Green is the attention that a word or entity of the context got, summed over the caption. Yellow, and the number
under each word of the caption, is p_gen: near 1 the word came from the vocabulary, and near 0 it was copied.</p>
{sections}
</body></html>
"""
    write_text(path, page)


def _section(key: str, caption: Caption) -> str:
    context = " ".join(
        f'<span style="background:rgb(40 180 90/{min(weight, 1):.2f})" title="{weight:.2f}">{escape(word)}</span>'
        for word, weight in caption.coverage
    )
    words = " ".join(
        f'<span style="background:rgb(255 215 0/{0.7 * word.p_gen:.2f})">{escape(word.text)}'
        f"<small>{word.p_gen:.3f}</small></span>"
        for word in caption.words
    )
    return (
        f'<section><h2>{escape(key)}</h2>\n<p>{context or "No context."}</p>\n<p class="caption">{words}</p></section>'
    )
