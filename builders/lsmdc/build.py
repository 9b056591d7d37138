"""Raw folder to LSMDC-Context: which films go into which config, and why the others don't."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from functools import partial
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash
from ..additions import Additions
from ..features.options import Engine, Precision, feature_options
from ..finishing import finish_build
from ..writer.base import Report, read_notice
from ..writer.workspace import Workspace, read_step, workspace
from .alignment.clock import Clock
from .annotations import Clip, read_films
from .context import ContextKind
from .dataset import AD, CONTEXT_TOKENS, SCRIPT, STAR, FilmRows, LsmdcContext
from .film import FilmJob, process_film
from .raw import RawFolder, how_to_get_screenplay, how_to_get_subtitles
from .report import films_section, log_outcome
from .rows import RULES_VERSION, star_rows
from .splits import split_of

_PLOTTED_CLIPS = 150


def build_lsmdc_context(
    raw: StrPath,
    out: StrPath,
    *,
    min_overlap: float = 0.333,
    min_script_overlap: float = 0.9,
    context: ContextKind = "window",
    clocks: Mapping[str, tuple[float, float]] | None = None,
    features: str | Sequence[str] | None = None,
    feature_store: StrPath | None = None,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Path:
    """Build the dataset folder `out` from the raw folder, and return its path.

    A film is kept if its mean caption/context overlap reaches `min_overlap` (audio description) or
    `min_script_overlap` (script captions). `clocks` sets the subtitles' (scale, offset in seconds) by film id.
    `features` names feature sets, which are LSMDC's released ones or are extracted from the clips and kept in
    `feature_store`; the other arguments are those of `extract_features`.
    """
    if not (0 <= min_overlap <= 1 and 0 <= min_script_overlap <= 1):
        raise InputError("An overlap is a share from 0 to 1. For 33.3%, give 0.333.")
    if context not in get_args(ContextKind):
        raise InputError(f"There is no context {context!r}. Choose window or scene.")
    given = {film: Clock(float(scale), float(offset)) for film, (scale, offset) in sorted((clocks or {}).items())}
    feature_sets = feature_options(
        features, fps=fps, precision=precision, weights=weights, engine=engine, ray_address=ray_address
    )
    additions = Additions(feature_sets, feature_store=feature_store)
    overlaps = {AD: float(min_overlap), SCRIPT: float(min_script_overlap)}
    build = _Build(RawFolder(Path(raw)), min_overlap=overlaps, context=context, clocks=given, additions=additions)
    build.run(Path(out))
    return Path(out)


@dataclass
class _Build:
    raw: RawFolder
    min_overlap: dict[str, float]  # by config
    context: ContextKind
    clocks: dict[str, Clock]
    additions: Additions
    kept: dict[str, dict[str, FilmRows]] = field(default_factory=lambda: {AD: {}, SCRIPT: {}, STAR: {}})

    def __post_init__(self) -> None:
        options = {
            "features": self.additions.features.names,
            "context": self.context,
            "min_overlap": self.min_overlap[AD],
            "min_script_overlap": self.min_overlap[SCRIPT],
            "clocks": {film: asdict(clock) for film, clock in self.clocks.items()},
        }
        details = {"rules_version": RULES_VERSION, "films": []}
        self.report = Report("lsmdc-context", options, details=details, notice=read_notice(self.raw.path))

    def run(self, out: Path) -> None:
        films = self._read_annotations()
        has_star = any(clip.someone for clips in films.values() for clip in clips)
        with workspace(out) as work:
            for film, clips in tqdm(films.items(), "Films", unit="film", disable=None, leave=False):
                self._add_to_context(film, clips, work)
                if has_star:
                    self._add_to_star(film, clips)
            builders = [LsmdcContext(name, kept, str(work.folder)) for name, kept in self.kept.items() if kept]
            log_outcome(self.report, {builder.config.name: builder.splits() for builder in builders})
            if not builders:
                dropped = self.report.dropped[0]
                raise InputError(f"No film could be used, so nothing was built. {dropped.item}: {dropped.detail}")
            self.report.card_sections["Films"] = films_section(self.report.details["films"])
            finish_build(builders, self.raw.path, self.additions, report=self.report, work=work)

    def _read_annotations(self) -> dict[str, list[Clip]]:
        paths = self.raw.annotation_files()
        films = read_films(paths)
        if not films:
            raise InputError(f"{first_few(paths)}: no clips. A line should begin with a clip id, as in LSMDC's files.")
        if unknown := sorted(self.clocks.keys() - films.keys()):
            raise InputError(f"A clock is set for {first_few(unknown)}, but the films are {first_few(films)}.")
        for path in paths:
            self._record_input(path)
        return films

    def _add_to_context(self, film: str, clips: list[Clip], work: Workspace) -> None:
        config = SCRIPT if film.startswith("0") else AD
        screenplay = self.raw.screenplay(film)
        subtitles = self.raw.subtitles(film)
        drop = partial(self._drop, film, config, len(clips))
        if not any(clip.named or clip.someone for clip in clips):
            return drop("no captions", "The annotation files give no sentences for this film.")
        if not any(clip.named for clip in clips):
            return drop("no named captions", "Its captions say SOMEONE. Add LSMDC's files with character names.")
        if screenplay is None:
            return drop("no screenplay", how_to_get_screenplay(film))
        if subtitles is None:
            return drop("no subtitles", how_to_get_subtitles(film))

        job = FilmJob(
            film,
            clips,
            screenplay=screenplay,
            subtitles=subtitles,
            clock=self.clocks.get(film),
            context=self.context,
            tokens=CONTEXT_TOKENS[config],
            is_described=config == AD,
        )
        hashes = [self._record_input(path) for path in (screenplay, subtitles)]
        key = [RULES_VERSION, film, hashes, [astuple(clip) for clip in clips], repr(job.clock), job.context, job.tokens]
        step = work.step(key, partial(process_film, job))
        result = read_step(step)
        if "reason" in result:
            return drop(result["reason"], result["detail"])

        overlap = result["figures"]["overlap"]
        needed = self.min_overlap[config]
        about = {"film": film, "config": config, "split": split_of(film), "kept": overlap >= needed}
        about |= {"screenplay": self.raw.name(screenplay), "url": self.raw.addresses().get(hashes[0])}
        about |= result["figures"]
        self.report.details["films"].append(about)
        if overlap < needed:
            # It will have no rows, and its alignment is the first thing to look at.
            placed = [row for row in result["rows"] if row["contexts"]]
            some = placed[:: 1 + len(placed) // _PLOTTED_CLIPS]
            about["alignment"] = {name: [row[name] for row in some] for name in ("start", "screenplay_position")}
            option = "--min-overlap" if config == AD else "--min-script-overlap"
            return drop("low overlap", f"Mean caption/context overlap is {overlap:.2%}; {option} asks {needed:.2%}.")
        self.kept[config][film] = lambda: read_step(step)["rows"]
        for clip in clips:
            if clip.named is None:
                self._drop(clip.id, config, 1, "no named captions", "No file has this clip with character names.")
        return None

    def _add_to_star(self, film: str, clips: list[Clip]) -> None:
        lacking = [clip.id for clip in clips if clip.someone is None]
        detail = "No file gives a sentence with SOMEONE for names. Add LSMDC's _someone files."
        if len(lacking) == len(clips):
            self._drop(film, STAR, len(clips), "no SOMEONE captions", detail)
            return
        self.kept[STAR][film] = partial(star_rows, film, clips)
        for clip_id in lacking:
            self._drop(clip_id, STAR, 1, "no SOMEONE captions", detail)

    def _drop(self, item: str, config: str, rows: int, reason: str, detail: str) -> None:
        self.report.dropped.append(Dropped(item, config, rows, reason, detail))

    def _record_input(self, path: Path) -> str:
        self.report.inputs[self.raw.name(path)] = digest = file_hash(path)
        return digest
