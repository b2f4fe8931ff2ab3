"""A small synthesiser, so that the demo and the tests have music without shipping any."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

# A bar has this many sixteenth notes, which is the length of every pattern.
_STEPS = 16
# One cycle of a waveform has this many samples. It is a power of two, so that a mask wraps it.
_TABLE = 2048
# A note fades out for this long, so that it ends without a click.
_RELEASE_SECONDS = 0.02
# The peak amplitude leaves room for the overshoot of lossy codecs.
_PEAK = 0.8
_MAJOR = (0, 2, 4, 5, 7, 9, 11)
_MINOR = (0, 2, 3, 5, 7, 8, 10)
_PROGRESSIONS = ((0, 3, 4, 0), (0, 5, 3, 4), (0, 4, 5, 3), (0, 3, 0, 4), (0, 5, 0, 4))


@dataclass(frozen=True)
class _Voice:
    """The sound of an instrument: the amplitudes of its harmonics, and its envelope."""

    harmonics: tuple[float, ...]
    attack: float  # seconds
    decay: float  # seconds in which the level falls to 1/e


@dataclass(frozen=True)
class _Part:
    """What one instrument plays in each bar.

    In `pattern`, "x" starts a note, "-" holds it and "." is a rest.
    """

    voice: _Voice
    pattern: str
    octave: int
    level: float
    chord: tuple[int, ...] = (0,)  # scale steps above the bar's root; none for a melody


@dataclass(frozen=True)
class _Style:
    """The recipe for pieces in one style.

    `tempo` is a range in BPM, `minor_share` is the probability of a minor key, and each drum has a
    pattern in which "x" is a hit.
    """

    tempo: tuple[int, int]
    minor_share: float
    parts: tuple[_Part, ...]
    kick: str = ""
    snare: str = ""
    hat: str = ""
    drum_level: float = 1.0
    swing: float = 0.0  # steps by which the off-beat eighths are late
    drive: float = 0.0  # gain into the distortion
    wash: float = 0.0  # level of the ringing cymbals, without which the estimated mood is calm


_PAD = _Voice((1, 0.2, 0.05), 0.9, 9.0)
_SUB = _Voice((1, 0.25), 0.008, 0.6)
_BELL = _Voice((1, 0, 0, 0.25), 0.004, 0.7)
_PIANO = _Voice((1, 0.55, 0.3, 0.16, 0.08, 0.04), 0.003, 0.45)
_REED = _Voice((1, 0.3, 0.6, 0.15, 0.3, 0.05, 0.1), 0.03, 1.2)
_SAW = _Voice(tuple(1 / n for n in range(1, 13)), 0.004, 0.14)
_GUITAR = _Voice(tuple(n**-0.7 for n in range(1, 17)), 0.004, 1.0)
_TRIAD, _SEVENTH, _MELODY = (0, 2, 4), (0, 2, 4, 6), ()

# fmt: off
_STYLES = {
    "house": _Style((120, 130), 0.8, (
        _Part(_SAW, "..x-..x-..x-..x-", 2, 0.5),
        _Part(_SAW, "x-.x-.x-..x-.x-.", 4, 0.16, _TRIAD),
        _Part(_SAW, "x.x.xx.xx.x.x.xx", 5, 0.16, _MELODY),
    ), kick="x...x...x...x...", snare="....x.......x...", hat="..x...x...x...xx",
        drum_level=1.5, wash=0.025),
    "ambient": _Style((56, 72), 0.5, (
        _Part(_PAD, "x---------------", 3, 0.3, (0, 4, 7, 9)),
        _Part(_PAD, "x-------x-------", 5, 0.2, _MELODY),
    )),
    "rock": _Style((138, 168), 0.6, (
        _Part(_GUITAR, "x-x-x-x-x-x-x-x-", 3, 0.4, (0, 4, 7)),
        _Part(_SUB, "x-x-x-x-x-x-x-x-", 2, 0.4),
        _Part(_GUITAR, "x---x-x-x---x---", 4, 0.3, _MELODY),
    ), kick="x.....x.x.......", snare="....x.......x...", hat="x.x.x.x.x.x.x.x.", drive=20,
        wash=0.04),
    "jazz": _Style((100, 136), 0.3, (
        _Part(_SUB, "x---x---x---x---", 2, 0.5, _MELODY),
        _Part(_PIANO, "x-----x-----....", 4, 0.13, _SEVENTH),
        _Part(_REED, "x-x-x---x-x-x-..", 4, 0.28, _MELODY),
    ), hat="x...x.x.x...x.x.", drum_level=0.4, swing=0.66),
    "piano": _Style((68, 100), 0.3, (
        _Part(_PIANO, "x-------x-------", 3, 0.22, _TRIAD),
        _Part(_PIANO, "x-x-x-x-x---x-x-", 5, 0.4, _MELODY),
    )),
    "hiphop": _Style((82, 96), 0.9, (
        _Part(_SUB, "x-----.x--x-----", 1, 0.9),
        _Part(_BELL, "x-------........", 4, 0.1, _SEVENTH),
        _Part(_BELL, "x---..x---..x---", 5, 0.14, _MELODY),
    ), kick="x......x..x.....", snare="....x.......x...", hat="x.x.x.x.x.x.x.x.", swing=0.2),
}
# fmt: on
STYLES = tuple(_STYLES)


def synthesise(style: str, seed: int, *, seconds: float = 8.0, rate: int = 22050) -> Samples:
    """Return a mono piece in one of STYLES. The seed decides its tempo, key and melody."""
    arrangement = _STYLES[style]
    random = np.random.default_rng([zlib.crc32(style.encode()), seed])
    step = rate * 60 / random.uniform(*arrangement.tempo) / 4
    tonic = int(random.integers(12))
    scale = _MINOR if random.random() < arrangement.minor_share else _MAJOR
    roots = _PROGRESSIONS[random.integers(len(_PROGRESSIONS))]
    mix = np.zeros(round(seconds * rate), np.float32)

    def onsets(pattern: str) -> list[tuple[int, int, int]]:
        """Return the bar, first sample and length in steps of each note of the piece."""
        held = [(i, len(pattern[i + 1 :]) - len(pattern[i + 1 :].lstrip("-")) + 1)
                for i, mark in enumerate(pattern) if mark == "x"]  # fmt: skip
        return [
            (bar, round((bar * _STEPS + i + arrangement.swing * (i % 4 == 2)) * step), length)
            for bar in range(int(len(mix) / step / _STEPS) + 1)
            for i, length in held
        ]

    for part in arrangement.parts:
        level, brightness = part.level * random.uniform(0.8, 1.2), random.uniform(0.85, 1.05)
        note = cache(_Instrument(part.voice, level, brightness, rate).note)
        melody_degree = 0
        for bar, start, length in onsets(part.pattern):
            melody_degree = min(7, max(0, melody_degree + int(random.integers(-2, 3))))
            for degree in [roots[bar % 4] + above for above in part.chord] or [melody_degree]:
                pitch = 12 * (part.octave + 1 + degree // 7) + tonic - 5 + scale[degree % 7]
                _add(mix, start, note(pitch, round(length * step)))
    if arrangement.drive:
        mix = np.tanh(np.float32(arrangement.drive) * _chorus(mix, rate)) / 2
    for pattern, drum in zip(
        (arrangement.kick, arrangement.snare, arrangement.hat), _drums(random, rate), strict=True
    ):
        for _, start, _ in onsets(pattern):
            _add(mix, start, arrangement.drum_level * drum)
    if arrangement.wash:
        mix += arrangement.wash * random.standard_normal(len(mix), np.float32)
    mix *= _PEAK / np.abs(mix).max(initial=1e-6)
    return mix


class _Instrument:
    """A wavetable oscillator, which plays notes by reading one cycle of a voice's waveform."""

    def __init__(self, voice: _Voice, level: float, brightness: float, rate: int) -> None:
        weights = np.array(voice.harmonics) * brightness ** np.arange(len(voice.harmonics))
        cycle = np.fft.irfft(np.append(0, -1j * weights), _TABLE)
        self._cycle = (level * cycle / np.abs(cycle).max()).astype(np.float32)
        self._voice, self._rate = voice, rate

    def note(self, pitch: int, length: int) -> Samples:
        """Return `length` samples of the note with this MIDI pitch."""
        time = np.arange(length, dtype=np.float32) / self._rate
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        wave = self._cycle[(time * (hertz * _TABLE)).astype(np.intp) & (_TABLE - 1)]
        release = max(_RELEASE_SECONDS, self._voice.attack / 2)
        edges = np.minimum(time / self._voice.attack, time[::-1] / release).clip(max=1)
        return np.asarray(wave * edges * np.exp(time / -self._voice.decay), np.float32)


def _drums(random: np.random.Generator, rate: int) -> tuple[Samples, ...]:
    """Return a kick, a snare and a hi-hat."""
    time = np.arange(rate // 4, dtype=np.float32) / rate
    noise = random.standard_normal(len(time) + 1, np.float32)
    kick = np.sin(2 * np.pi * (50 * time - 3 * np.expm1(-35 * time))) * np.exp(-18 * time)
    snare = (0.25 * noise[1:] + 0.3 * np.sin(2 * np.pi * 190 * time)) * np.exp(-24 * time)
    hat = 0.08 * np.diff(noise) * np.exp(-random.uniform(40, 70) * time)
    return kick, snare, hat


def _chorus(mix: Samples, rate: int) -> Samples:
    """Add copies of the mix that waver in pitch, which makes the distortion sound rougher."""
    positions = np.arange(len(mix))
    delays = (0.002 * rate * np.sin(2 * np.pi * hertz * positions / rate) for hertz in (1.3, 2.1))
    return np.asarray(
        mix + sum(np.interp(positions + sway, positions, mix) for sway in delays), np.float32
    )


def _add(mix: Samples, start: int, sound: Samples) -> None:
    """Add `sound` to `mix` from sample `start` on, cutting off what does not fit."""
    target = mix[start : start + len(sound)]
    target += sound[: len(target)]
