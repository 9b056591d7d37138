"""Mending the timestamps of MPEG program and transport streams, such as .mpg, .vob, .ts and .mts."""

MPEG_FORMATS = ("mpeg", "mpegts")

_JUMP_BACK = 1  # seconds; smaller steps back are FFmpeg's wrong guesses
_JUMP_AHEAD = 10  # seconds, as FFmpeg's own -dts_delta_threshold


class MpegClock:
    """Gives each packet of a track a stamp of its own, on a clock that never starts again.

    Recordings in these formats are joined end to end, each with its own clock. And since only some of their packets
    carry a time, FFmpeg guesses the others, and may guess one time for two frames.
    """

    def __init__(self, tick: float) -> None:
        self._tick = tick
        self._offset = 0
        self._expected: int | None = None  # the next packet's decoding time, on the file's clock
        self._end = 0  # of the last frame shown so far, on ours
        self._given: set[int] = set()

    def mend(self, shown_at: int, decoded_at: int, length: int) -> int:
        """Call it for each packet, in the file's order."""
        if self._is_jump(decoded_at, shown_at):  # FFmpeg dates a recording's last frame by the next one's first
            shown_at = decoded_at + length
        if self._expected is not None and self._is_jump(self._expected, decoded_at):
            self._offset = self._end - shown_at
        self._expected = decoded_at + length
        stamp = shown_at + self._offset
        while stamp in self._given:
            stamp += 1  # a 90,000th of a second
        self._end = max(self._end, stamp + length) if self._given else stamp + length
        self._given.add(stamp)
        return stamp

    def _is_jump(self, before: int, after: int) -> bool:
        return not -_JUMP_BACK <= (after - before) * self._tick <= _JUMP_AHEAD
