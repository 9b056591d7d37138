"""The builders, by the name that their manifests give as `dataset`."""

from ..benchmark.dataset.manifest import Manifest, read_manifest
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from .cmd_ad.registration import CMD_AD
from .custom.registration import CUSTOM
from .lsmdc.registration import LSMDC_CONTEXT
from .news.registration import NEWS_VIDEO
from .seam import Builder

BUILDERS = {builder.name: builder for builder in (CMD_AD, NEWS_VIDEO, LSMDC_CONTEXT, CUSTOM)}


def builder_of(manifest: Manifest) -> Builder:
    if manifest.dataset not in BUILDERS:
        raise InputError(
            f"{manifest.source} is of the dataset {manifest.dataset!r:.70}, which this ctxcap lacks. Upgrade ctxcap."
        )
    return BUILDERS[manifest.dataset]


def read_checked_manifest(given: StrPath) -> Manifest:
    """With the builder's own parts checked too, since sharing acts on them."""
    manifest = read_manifest(given)
    builder_of(manifest).check(manifest)
    return manifest
