"""Writing samples to an audio file in any common format."""

from pathlib import Path
from typing import Any

import av
import numpy as np
import soundfile
from mutagen.flac import FLAC

from .synthesiser import Samples

# These are the container and the codec for each suffix. Vorbis is written by libsndfile, as PyAV's
# wheel has only an experimental encoder.
_ENCODERS = {
    ".wav": ("wav", "pcm_s16le"),
    ".aiff": ("aiff", "pcm_s16be"),
    ".flac": ("flac", "flac"),
    ".wv": ("wv", "wavpack"),
    ".mp3": ("mp3", "libmp3lame"),
    ".opus": ("opus", "libopus"),
    ".m4a": ("ipod", "aac"),
    ".aac": ("adts", "aac"),
    ".wma": ("asf", "wmav2"),
}
_OPUS_RATE = 48_000
# This rate for each channel is ample for synthesised sound, and valid in every codec.
_BITS_PER_SECOND = 64_000
# Vorbis is written this many frames at a time, because libvorbis keeps a whole write on the stack.
_VORBIS_BLOCK = 1 << 16


def write_audio(path: Path, samples: Samples, *, rate: int = 22050) -> None:
    """Encode (frames,) or (frames, 2) samples in the format that the path's suffix names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = np.ascontiguousarray(samples if samples.ndim == 2 else samples[:, None], np.float32)
    with path.open("wb") as file:
        if path.suffix.lower() == ".ogg":
            with soundfile.SoundFile(file, "w", rate, frames.shape[1], format="OGG") as vorbis:
                for start in range(0, len(frames), _VORBIS_BLOCK):
                    vorbis.write(frames[start : start + _VORBIS_BLOCK])
        else:
            muxer, codec = _ENCODERS[path.suffix.lower()]
            layout = "mono" if frames.shape[1] == 1 else "stereo"
            frame = av.AudioFrame.from_ndarray(frames.reshape(1, -1), format="flt", layout=layout)
            frame.sample_rate, frame.pts = rate, 0
            with av.open(file, "w", format=muxer) as container:
                stream = container.add_stream(codec, _OPUS_RATE if codec == "libopus" else rate)
                assert isinstance(stream, av.AudioStream)
                stream.layout, stream.bit_rate = layout, _BITS_PER_SECOND * frames.shape[1]
                container.mux(stream.encode(frame) + stream.encode(None))


def write_flac_tags(path: Path, **comments: object) -> None:
    """Set Vorbis comments, such as `title` and `tracknumber`, in a FLAC file."""
    flac: Any = FLAC(path)  # type: ignore[no-untyped-call]
    flac.update({name: str(value) for name, value in comments.items()})
    flac.save()
