"""The three published files, each pinned to a commit and known by its hash."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PublishedFile:
    name: str  # in the raw folder too
    folder: str  # GitHub's owner, repository and commit, and the path within that
    sha256: str


_SHOT_BY_SHOT = "Jyxarthur/shot-by-shot/3fa8594f072760538c0b34c377a905caf4a85307/resources/annotations"
_CONDENSED_MOVIES = "m-bain/CondensedMovies/c4f0c35a34b8b2cf2f3f54fa37000d0fb275685b/data/metadata"

CAPTIONS = "cmdad_anno.csv"
DESCRIPTIONS = "descriptions.csv"
CASTS = "casts.csv"

FILES = [
    PublishedFile(CAPTIONS, _SHOT_BY_SHOT, "657862edd72cf2d6f4245afb0b62cea3bc1f1cf6241b65578f503e2ee6794018"),
    PublishedFile(DESCRIPTIONS, _CONDENSED_MOVIES, "e8eb9eba5f482108b93f812198f988c82c31b704afa413dbd861edc76b5f949e"),
    PublishedFile(CASTS, _CONDENSED_MOVIES, "1a526076a06c0195f6aec21ada5c6d08e99b917e770def83be1184050e39b84d"),
]
