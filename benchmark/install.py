"""What to tell someone who has the light install and asks for something heavier."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

FULL_INSTALL = "Run `pip install .` in a clone of ctxcap to get everything."

# The packages of the full install that the light one lacks, by the name under which they are imported.
HEAVY_PACKAGES = {
    "accelerate": "accelerate",
    "av": "av",
    "bm25s": "bm25s",
    "datasets": "datasets",
    "dateutil": "python-dateutil",
    "htmldate": "htmldate",
    "huggingface_hub": "huggingface-hub",
    "lxml": "lxml",
    "matplotlib": "matplotlib",
    "num2words": "num2words",
    "safetensors": "safetensors",
    "scipy": "scipy",
    "timm": "timm",
    "tokenizers": "tokenizers",
    "torch": "torch",
    "trafilatura": "trafilatura",
    "transformers": "transformers",
    "warcio": "warcio",
    "yt_dlp": "yt-dlp",
}
EXTRAS = {"fastcoref": "critic", "spacy": "critic"}  # the extra that brings each of these modules


class NotInstalledError(ModuleNotFoundError):
    """A package of the full install is missing. The message says what to install."""


def is_installed(*modules: str) -> bool:
    """Whether all of these top-level modules could be imported. It imports none of them."""
    return all(find_spec(module) is not None for module in modules)


def how_to_install(modules: Collection[str]) -> str:
    if extras := sorted({EXTRAS[module] for module in modules if module in EXTRAS}):
        return f"Run `pip install '.[{','.join(extras)}]'` in a clone of ctxcap."
    return FULL_INSTALL if HEAVY_PACKAGES.keys() >= set(modules) else "Install what is missing with pip."


@contextmanager
def naming_what_to_install() -> Iterator[None]:
    """Turn the failed import of a heavy package into an error that says how to get it."""
    try:
        yield
    except NotInstalledError:
        raise
    except ModuleNotFoundError as error:
        package = HEAVY_PACKAGES.get((error.name or "").partition(".")[0])
        if package is None:
            raise
        raise NotInstalledError(
            f"This needs the package {package}, which the light install leaves out. {FULL_INSTALL} "
            f"For that package alone, run `pip install {package}`.",
            name=error.name,
        ) from error
