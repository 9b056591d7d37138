"""Each film's alignment as a picture, for `inspect`."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest
from ..seam import Figure, Gallery

_PLOTTED = ("start", "screenplay_position", "alignment_confidence")
_EXPLANATION = (
    "A dot is a clip. A film that follows its screenplay makes a rising line; a jump is a scene that was cut or moved."
)


def alignment_gallery(manifest: Manifest, splits: Sequence[Split]) -> Gallery:
    clips = defaultdict(list)
    for split in splits:
        if split.task.has_contexts:
            for row in split.rows("film", *_PLOTTED):
                clips[row["film"]].append(row)
    figures = []
    for film in manifest.details["films"]:
        # A film that was left out has no rows, so the manifest keeps some of its points.
        columns = film.get("alignment") or {name: [row[name] for row in clips[film["film"]]] for name in _PLOTTED}
        if columns["start"]:
            place = film["split"] if film["kept"] else "Left out"
            note = f"{place}; correspondence {film['correspondence']:.1%}, overlap {film['overlap']:.1%}"
            figures.append(Figure(film["film"], note, "Screenplay position against film time", _plot(columns)))
    return Gallery("Alignment", _EXPLANATION, figures)


def _plot(columns: Mapping[str, Sequence[float]]) -> bytes:
    import matplotlib.figure

    figure = matplotlib.figure.Figure(figsize=(5, 3.4), dpi=130, layout="constrained")
    axes = figure.add_subplot(xlabel="Film time, minutes", ylabel="Screenplay position, sentences")
    minutes = [start / 60 for start in columns["start"]]
    places = columns["screenplay_position"]
    if confidence := columns.get("alignment_confidence"):
        dots = axes.scatter(minutes, places, s=6, c=confidence, cmap="viridis_r", vmin=0, vmax=1)
        figure.colorbar(dots, label="Confidence")
    else:
        axes.scatter(minutes, places, s=6, c="grey")
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
