"""The audio that the models learn from: the shared clips, and music and speech from Debian."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import soundfile

from benchmarks.data_dirs import CACHE
from benchmarks.labels import Clip, read_clips
from benchmarks.music import full_tracks
from tunetree.audio.sampling import SAMPLE_RATE

MUSIC_PACKAGES = """
    ardentryst asc-music btanks-data caveexpress-data colobot-common-sounds davegnukem-data
    drascula-music extremetuxracer-data flare-game freecol freedroidrpg-data freeorion-data
    fretsonfire-songs-muldjord fretsonfire-songs-sectoid frozen-bubble-data gigalomania-data
    hedgewars-data hyperrogue-music krank lincity-ng-data marsshooter-data megaglest-data naev-data
    neverball-common nexuiz-music openclonk-data performous planetblupi-music-ogg
    plee-the-bear-data pushover-data redeclipse-data renpy-demo singularity-music starfighter-data
    supertux-data supertuxkart-data trackballs-data ufoai-music unknown-horizons warmux-data
    warzone2100-music wesnoth-1.16-music widelands-data wizznic-data xmoto-data zaz-data
"""
VOICE_PACKAGES = """
    asterisk-core-sounds-en-g722 asterisk-core-sounds-es-g722 asterisk-core-sounds-fr-g722
    asterisk-core-sounds-it-g722 asterisk-core-sounds-ru-g722 fillets-ng-data-cs fillets-ng-data-nl
"""
# The short spoken lines of each voice package are joined into this many half-minute readings.
READINGS = 16
# This is the fold of the recordings that no benchmark tests on, which are always trained on.
NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class Recording:
    """An audio file to train on.

    `kind` names its collection: genres, moods, gtzan, games or speech. `clip` holds its labels, if
    it is one of the shared clips.
    """

    path: Path
    kind: str
    fold: int = NEVER_HELD_OUT
    clip: Clip | None = None

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}-{self.path.name}"


def clips(kind: str) -> list[Recording]:
    """Return one set of the shared clips."""
    return [Recording(clip.path, kind, clip.fold, clip) for clip in read_clips(kind)]


def games() -> list[Recording]:
    """Return full-length tracks from Debian's games."""
    return [Recording(path, "games") for path in full_tracks(MUSIC_PACKAGES)]


def speech() -> list[Recording]:
    """Return recordings of speech, made from Asterisk's telephone prompts and a game's dialogue."""
    readings = []
    for package in VOICE_PACKAGES.split():
        folder = CACHE / "readings" / package
        if not folder.exists():
            _write_readings(_unpacked(package), folder)
        readings += [Recording(path, "speech") for path in sorted(folder.iterdir())]
    return readings


def _unpacked(package: str) -> Path:
    """Return the folder that holds a Debian package's files, downloading it the first time."""
    folder = CACHE / "voices" / package
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(scratch).glob("*.deb"), folder], check=True)
    return folder


def _write_readings(tree: Path, folder: Path) -> None:
    lines = [path for path in sorted(tree.resolve().rglob("*")) if path.suffix in (".g722", ".ogg")]
    lines = [path for path in lines if path.is_file() and "silence" not in path.parts]
    folder.mkdir(parents=True)
    for index, run in enumerate(np.array_split(lines, READINGS)):
        reading = np.empty(0, np.float32)
        for line in run:
            with av.open(line) as container:
                resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
                frames = [
                    out for frame in container.decode(audio=0) for out in resampler.resample(frame)
                ]
            reading = np.concatenate([reading, *(frame.to_ndarray()[0] for frame in frames)])
            if len(reading) > 30 * SAMPLE_RATE:
                break
        soundfile.write(
            folder / f"{index}.flac", reading[: 30 * SAMPLE_RATE].clip(-1, 1), SAMPLE_RATE
        )
