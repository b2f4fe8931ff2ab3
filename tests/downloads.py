"""Writing WebM, MP4 and Matroska files as yt-dlp and FFmpeg do, with or without a picture."""

import av
import numpy as np

from tunetree.audio.synthesis import synthesise

# These are the muxer, the audio codec and the video codec for each suffix.
_FORMATS = {
    ".webm": ("webm", "libopus", "libvpx"),
    ".mp4": ("mp4", "aac", "mpeg4"),
    ".mka": ("matroska", "flac", "mjpeg"),
}
DASH = {"movflags": "frag_keyframe+empty_moov+dash"}


def write_download(path, *, seed=0, seconds=3, frames=0, options=None, **tags):
    """Write synthesised music with `frames` pictures. One is cover art, and more are a film."""
    muxer, audio_codec, video_codec = _FORMATS[path.suffix.lower()]
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = synthesise("piano", seed, seconds=seconds).astype(np.float32)
    sound = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    sound.sample_rate, sound.pts = 22050, 0
    with av.open(path, "w", format=muxer, options=options) as container:
        container.metadata.update(tags)
        audio = container.add_stream(audio_codec, 48_000, layout="mono")
        if frames:
            video = container.add_stream(video_codec, 5, width=32, height=32)
            video.pix_fmt = "yuvj420p" if video_codec == "mjpeg" else "yuv420p"
            for shade in range(frames):
                picture = av.VideoFrame.from_ndarray(np.full((32, 32, 3), shade, np.uint8))
                container.mux(video.encode(picture))
            container.mux(video.encode(None))
        container.mux(audio.encode(sound) + audio.encode(None))
    return path


def retag_by_remuxing(path, **tags):
    """Copy a file's audio into a new file with other tags, as `--embed-metadata` does."""
    draft = path.with_name(f".{path.name}")
    with av.open(path) as old, av.open(draft, "w", _FORMATS[path.suffix][0]) as new:
        new.metadata.update(tags)
        stream = new.add_stream_from_template(old.streams.audio[0])
        for packet in old.demux(audio=0):
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    draft.replace(path)
