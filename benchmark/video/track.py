"""Opening a file, choosing its picture track, and listing that track's packets without decoding them."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from .errors import VideoError
from .mpeg_clock import MPEG_FORMATS, MpegClock
from .spans import SLACK, Span, frame_times

_SHORTFALL = 0.5  # seconds by which a whole file's packets may end before its stated duration
_KEPT_BYTES = 64_000_000  # a track up to this size stays in memory, and a larger one is read a second time
_COVER_SHARE = 0.1  # a track with less than this share of another's frames is a cover or a row of thumbnails
# PyAV 18 fails on a title that is not UTF-8 unless it is told not to. PyAV 19 has no such argument, and needs none.
_LENIENT: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
# FFmpeg also draws text files as pictures, and follows playlists to files that we have neither checked nor hashed.
_NOT_VIDEOS = {"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash", "imf"}


class Track:
    """A video stream's packets. A stamp is a time in the stream's own ticks."""

    def __init__(self, path: Path, container: InputContainer, stream: av.VideoStream) -> None:
        self.path = path
        self.container = container
        self.stream = stream
        self.index = stream.index
        self.tick = float(stream.time_base or 1)  # seconds
        rate = float(stream.average_rate or stream.guessed_rate or 25)
        self.step = round(1 / (self.tick * rate)) or 1  # the usual length of a frame
        self.stamps: list[int] = []  # in decoding order
        self.shown: list[int] = []  # the stamps of the frames that are shown, in order
        self.keyframes: list[int] = []  # indices into stamps
        self._lengths: dict[int, int] = {}  # of the frames that are shown, by stamp
        self._repeated_until: int | None = None
        self._kept: list[av.Packet[Any]] = []
        self._size = 0
        self._skipped: set[int] = set()  # packets, by their number in the file
        self.lead = 0.0  # seconds from the file's start to the first frame
        self._clock = MpegClock(self.tick) if container.format.name in MPEG_FORMATS else None

    def add(self, packet: "av.Packet[Any]") -> None:
        stamp = _stamp(packet)
        if not packet.size:  # Theora's way to show the last frame again
            if stamp is not None:
                self._repeated_until = stamp + (packet.duration or self.step)
            return
        if stamp is None:
            stamp = self.stamps[-1] + self.step if self.stamps else 0
        elif self._clock:
            decoded_at = stamp if packet.dts is None else packet.dts
            stamp = self._clock.mend(stamp, decoded_at, packet.duration or self.step)
        if packet.is_keyframe:
            self.keyframes.append(len(self.stamps))
        self.stamps.append(stamp)
        if not packet.is_discard:
            self._lengths[stamp] = packet.duration or self.step
        self._size += packet.size
        self._kept.append(packet)
        if self.is_large:
            self._kept.clear()

    def finish(self) -> None:
        """Once all are added, leave out the packets that refer to frames from before the recording began."""
        start = min(self._lengths, default=0) * self.tick
        first, second, *_ = [*(self.keyframes or [0]), len(self.stamps)]
        self._skipped = {
            number for number in range(second) if number < first or self.stamps[number] < self.stamps[first]
        }
        keyframes = {self.stamps[number] for number in self.keyframes}
        self.stamps = [stamp for number, stamp in enumerate(self.stamps) if number not in self._skipped]
        self.keyframes = [number for number, stamp in enumerate(self.stamps) if stamp in keyframes]
        self.shown = sorted(self._lengths.keys() & self.stamps)
        sounds = [each for each in self.container.streams.audio if each.start_time is not None]
        start = min([start, *(float((each.start_time or 0) * (each.time_base or 0)) for each in sounds)])
        self.lead = self.shown[0] * self.tick - start if self.shown else 0

    def packets(self, start: int = 0) -> "Iterator[av.Packet[Any]]":
        """One for each of `stamps`, from the keyframe at index `start`. Only formats with true stamps may give that."""
        if self.is_large and start:
            with open_container(self.path) as container:
                stream = container.streams[self.index]
                container.seek(self.stamps[start], stream=stream)
                packets = (packet for packet in container.demux(stream) if packet.size)
                yield from dropwhile(lambda packet: packet.pts != self.stamps[start], packets)
        else:
            used = (packet for number, packet in enumerate(self._all_packets()) if number not in self._skipped)
            yield from islice(used, start, None)

    def _all_packets(self) -> "Iterator[av.Packet[Any]]":
        if not self.is_large:
            yield from self._kept
            return
        with open_container(self.path) as container:
            yield from (packet for packet in container.demux(container.streams[self.index]) if packet.size)

    @property
    def is_large(self) -> bool:
        return self._size > _KEPT_BYTES

    def within(self, container: InputContainer) -> "Track":
        """This large track in another opening of its file."""
        twin = copy(self)
        twin.container = container
        twin.stream = next(each for each in container.streams.video if each.index == self.index)
        return twin

    @cached_property
    def duration(self) -> float:
        end = self.shown[-1] + self._lengths[self.shown[-1]]
        if self._repeated_until is not None:
            end = max(end, self._repeated_until)
        return self.lead + (end - self.shown[0]) * self.tick

    @property
    def is_still(self) -> bool:
        """Of a format that Pillow lacks, such as HEIC."""
        is_untimed = not self.container.duration or self.container.format.name == "image2"  # whose duration is made up
        return len(self.shown) == 1 and is_untimed

    def stamps_of(self, span: Span, *, fps: float, count: int | None) -> list[int]:
        """Of the frames that are on the screen at the wanted times."""
        if self.is_still:  # it has no clock, so every span shows it
            return self.shown * (count or 1)
        times = frame_times(span, self.duration, self.path.name, fps=fps, count=count, first=self.lead)
        stamps = (self.shown[0] + (time - self.lead + SLACK) / self.tick for time in times)
        return [self.shown[bisect_right(self.shown, stamp) - 1] for stamp in stamps]


_last_large: dict[object, Track] = {}  # so that a film is listed once, and not for each of its clips


@contextmanager
def open_track(path: Path) -> Iterator[Track]:
    """The picture track of a file that is whole. FFmpeg's errors within the block become a VideoError."""
    status = path.stat()
    key = (path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    with open_container(path) as container:
        if listed := _last_large.get(key):
            yield listed.within(container)
            return
        tracks = {stream.index: Track(path, container, stream) for stream in video_streams(container, path)}
        file_end = 0.0
        is_cut = False
        for packet in container.demux():
            if packet.stream_index in tracks:
                tracks[packet.stream_index].add(packet)
            if packet.size:
                is_cut = packet.is_corrupt
            packet_end = (_stamp(packet) or 0) + (packet.duration or 0)
            file_end = max(file_end, packet_end * float(packet.time_base or 0))
        for each in tracks.values():
            each.finish()
        track = _picture_track(list(tracks.values()))
        stated = (container.duration or 0) / av.time_base
        if container.format.name == "avi":  # FFmpeg shortens an AVI's duration to fit what is left of it
            stated = track.stream.frames * track.tick
        allowance = max(_SHORTFALL, track.step * track.tick)
        if is_cut or not track.shown or file_end < stated - allowance:
            raise VideoError(
                "truncated", f"{path.name} breaks off at {file_end:.1f} s of {stated:.1f}. Get the file again."
            )
        if track.is_large:
            _last_large.clear()
            _last_large[key] = track
        yield track


@contextmanager
def open_container(path: Path, *, header_only: bool = False) -> Iterator[InputContainer]:
    """FFmpeg decodes the first frames to learn a stream's format, unless `header_only` is set."""
    # An absolute path, or FFmpeg would take "a:b.mp4" for a protocol and an address.
    name = str(path.resolve())
    codec_options = {"skip_frame": "all"} if header_only else {}
    try:
        with av.open(name, "r", options=codec_options, **_LENIENT) as container:
            yield container
    except av.FFmpegError as error:
        raise VideoError(
            "unreadable", f"{path.name} is truncated, damaged or not a video ({error.strerror}). Get the file again."
        ) from error


def video_streams(container: InputContainer, path: Path) -> list[av.VideoStream]:
    if container.format.name in _NOT_VIDEOS:
        raise VideoError("no picture", f"{path.name} is a text file or a playlist. Give the video itself.")
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise VideoError("no picture", f"{path.name} has no video stream. Get a file with the picture.")
    if streams[0].disposition & Disposition.dependent:
        raise VideoError("unreadable", f"{path.name} is stored in tiles, which cannot be joined. Save it as a JPEG.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise VideoError("unreadable", f"FFmpeg has no decoder for the picture of {path.name}. Convert it to H.264.")
    return streams


def _picture_track(tracks: list[Track]) -> Track:
    """Among those that are no cover, the one that a player would choose: the default, or else the first."""
    most_frames = max(len(track.shown) for track in tracks)
    least_frames = max(min(2, most_frames), _COVER_SHARE * most_frames)
    moving = [track for track in tracks if len(track.shown) >= least_frames]
    defaults = [track for track in moving if track.stream.disposition & Disposition.default]
    return (defaults or moving)[0]


def _stamp(packet: "av.Packet[Any]") -> int | None:
    return packet.dts if packet.pts is None else packet.pts
