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
from tunetree.audio.sampling import RATE

MUSIC = """
    ardentryst asc-music btanks-data caveexpress-data colobot-common-sounds davegnukem-data
    drascula-music extremetuxracer-data flare-game freecol freedroidrpg-data freeorion-data
    fretsonfire-songs-muldjord fretsonfire-songs-sectoid frozen-bubble-data gigalomania-data
    hedgewars-data hyperrogue-music krank lincity-ng-data marsshooter-data megaglest-data naev-data
    neverball-common nexuiz-music openclonk-data performous planetblupi-music-ogg
    plee-the-bear-data pushover-data redeclipse-data renpy-demo singularity-music starfighter-data
    supertux-data supertuxkart-data trackballs-data ufoai-music unknown-horizons warmux-data
    warzone2100-music wesnoth-1.16-music widelands-data wizznic-data xmoto-data zaz-data
"""
VOICES = """
    asterisk-core-sounds-en-g722 asterisk-core-sounds-es-g722 asterisk-core-sounds-fr-g722
    asterisk-core-sounds-it-g722 asterisk-core-sounds-ru-g722 fillets-ng-data-cs fillets-ng-data-nl
"""
# Half-minute readings joined from the short lines of each package of voices.
READINGS = 16
# The fold of audio that no benchmark tests on.
ALWAYS = -1


@dataclass(frozen=True)
class Source:
    """A file of one `kind`: genres, moods, gtzan, games or speech."""

    path: Path
    kind: str
    fold: int = ALWAYS
    clip: Clip | None = None

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}-{self.path.name}"


def clips(kind: str) -> list[Source]:
    """Return one set of the shared clips."""
    return [Source(clip.path, kind, clip.fold, clip) for clip in read_clips(kind)]


def games() -> list[Source]:
    """Return full-length tracks from Debian's games."""
    return [Source(path, "games") for path in full_tracks(MUSIC)]


def speech() -> list[Source]:
    """Return readings by the voices of a telephone exchange and of a game."""
    sources = []
    for package in VOICES.split():
        folder = CACHE / "readings" / package
        if not folder.exists():
            _write_readings(_unpacked(package), folder)
        sources += [Source(path, "speech") for path in sorted(folder.iterdir())]
    return sources


def _unpacked(package: str) -> Path:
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
                resampler = av.AudioResampler("flt", "mono", RATE)
                frames = [
                    out for frame in container.decode(audio=0) for out in resampler.resample(frame)
                ]
            reading = np.concatenate([reading, *(frame.to_ndarray()[0] for frame in frames)])
            if len(reading) > 30 * RATE:
                break
        soundfile.write(folder / f"{index}.flac", reading[: 30 * RATE].clip(-1, 1), RATE)
