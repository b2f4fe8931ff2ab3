"""The duration of an MP3 or raw AAC stream, which need not be stated anywhere in the file.

Both formats are bare sequences of frames. An MP3 may begin with a Xing, Info or VBRI frame that
gives the number of frames, though only of the first part if several files were joined. Without
that number, mutagen and FFmpeg extrapolate from the bit rate at the start, which is wrong if the
bit rate varies.
"""

# mutagen has few annotations, and sets the attributes of MPEGInfo at run time.
# mypy: disable-error-code="no-untyped-call, attr-defined"

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import av
from mutagen import MutagenError
from mutagen.aac import AACInfo
from mutagen.mp3 import BitrateMode, MPEGInfo

from .container import ByteLayout, read_at, read_layout

# A long stream is sampled in this many evenly spaced windows of this many bytes, which gives its
# duration to about 1%.
_WINDOWS = 48
_WINDOW_BYTES = 16_384
# A parser that starts in the middle of a stream first yields up to this many fragments of frames.
_FRAGMENTS = 3
_AAC_FRAME_SAMPLES = 1024
# A header still counts if the sound is up to this many times the size that it states. FFmpeg
# tolerates as much, and distrusts the header beyond it.
_MAX_SIZE_RATIO = 17 / 16


def mp3_states_duration(path: Path) -> bool:
    """Return whether an MP3 begins with a Xing, Info or VBRI frame that covers all of it."""
    with path.open("rb") as file, suppress(MutagenError):
        return _header_covers_stream(file, read_layout(file), MPEGInfo(file))
    return False


def mp3_duration(file: BinaryIO, layout: ByteLayout, info: MPEGInfo) -> float:
    """Return an MP3's duration in seconds, from its header or else by counting its frames."""
    if _header_covers_stream(file, layout, info):
        return float(info.length)
    samples = 384 if info.layer == 1 else 576 if info.layer == 3 and info.version > 1 else 1152
    return float(_count_frames(file, layout, "mp3") * samples / info.sample_rate)


def aac_duration(file: BinaryIO, layout: ByteLayout, info: AACInfo) -> float:
    """Return the duration in seconds of a raw AAC stream, by counting its frames."""
    return float(_count_frames(file, layout, "aac") * _AAC_FRAME_SAMPLES / info.sample_rate)


def _header_covers_stream(file: BinaryIO, layout: ByteLayout, info: MPEGInfo) -> bool:
    # mutagen learns the bit rate mode only from a header.
    if info.bitrate_mode == BitrateMode.UNKNOWN:
        return False
    (sound,) = layout.sound
    stated_size = int(info.bitrate * info.length / 8)
    if len(sound) <= _MAX_SIZE_RATIO * stated_size:
        return True
    # The excess is either more frames, or padding and tags of an unknown kind.
    with suppress(MutagenError):
        return bool(MPEGInfo(file, offset=sound[(stated_size + len(sound)) // 2]).sketchy)
    return True


def _count_frames(file: BinaryIO, layout: ByteLayout, codec: str) -> float:
    """Return the number of frames, which is exact for a short stream and estimated otherwise."""
    (sound,) = layout.sound

    def frame_sizes(part: range) -> list[int]:
        parser = av.CodecContext.create(codec, "r")
        return [frame.size for frame in parser.parse(read_at(file, part.start, len(part)))]

    if len(sound) <= _WINDOWS * _WINDOW_BYTES:
        return len(frame_sizes(sound))
    step = len(sound) // _WINDOWS
    starts = range((step - _WINDOW_BYTES) // 2, step * _WINDOWS, step)
    windows = [frame_sizes(sound[start : start + _WINDOW_BYTES])[_FRAGMENTS:] for start in starts]
    frames_per_byte = [len(sizes) / sum(sizes) for sizes in windows if sizes]
    return len(sound) * sum(frames_per_byte) / len(frames_per_byte)
