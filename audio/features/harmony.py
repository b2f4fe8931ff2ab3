"""The harmony facet: which intervals and chords occur and how fast they change, in any key."""

from dataclasses import dataclass

import numpy as np

from ..arrays import EPSILON, Floats, flat_vector, unit_vectors
from .spectrograms import LONG_FREQUENCIES, Spectra

# Notes are detected in six octaves from A1 upwards, so pitch class 0 is A.
LOWEST_HZ = 55.0
OCTAVES = 6
_BINS = int(np.searchsorted(LONG_FREQUENCIES, LOWEST_HZ * 2**OCTAVES))
# A weaker spectral peak is noise. This is about 50 dB below the strongest partials.
MIN_PEAK_MAGNITUDE = 0.3
# Each chord is given in semitones above its root: major, minor, bare fifth, diminished, and three
# sevenths.
CHORDS = ((0, 4, 7), (0, 3, 7), (0, 7), (0, 3, 6), (0, 4, 7, 10), (0, 3, 7, 10), (0, 4, 7, 11))
_TEMPLATES = unit_vectors(
    np.array(
        [np.isin((np.arange(12) - root) % 12, chord) for chord in CHORDS for root in range(12)],
        np.float32,
    )
)
# Notes are summed into a chord over this many long frames, which is half a second.
CHORD_FRAMES = 5


@dataclass(frozen=True)
class Notes:
    """The notes detected in a signal.

    `strengths` is (frames, OCTAVES, 12). `in_tune` says, from 0 to 1, how closely the notes keep to
    one tuning.
    """

    strengths: Floats
    in_tune: float


def notes(spectra: Spectra) -> Notes:
    """Detect notes by assigning each spectral peak to a semitone, allowing for the tuning."""
    long = np.ascontiguousarray(spectra.long[:, :_BINS]).ravel()
    inner = long[1:-1]
    peaks = (
        np.flatnonzero((inner > long[:-2]) & (inner >= long[2:]) & (inner > MIN_PEAK_MAGNITUDE)) + 1
    )
    left, centre, right = long[peaks - 1], long[peaks], long[peaks + 1]
    frame, column = np.divmod(peaks, _BINS)
    # This interpolation is exact for a steady partial under a Hann window (Grandke, 1983).
    peak_bin = column.astype(np.float32) + 2 * (right - left) / (left + 2 * centre + right)
    pitch = 12 * np.log2(np.maximum(peak_bin, 1) * (LONG_FREQUENCIES[1] / LOWEST_HZ))
    weight = np.sqrt(centre)
    turns = np.float32(2 * np.pi) * pitch
    tuning = complex(weight @ np.cos(turns), weight @ np.sin(turns)) / float(weight.sum() + EPSILON)
    pitch -= np.float32(np.angle(tuning) / (2 * np.pi))
    note = np.rint(pitch)
    # A peak counts less the further it is from a semitone, and not at all halfway between two.
    weight *= np.cos(np.float32(np.pi) * (pitch - note)) ** 2 * (
        (note >= 0) & (note < 12 * OCTAVES)
    )
    cell = frame * 12 * OCTAVES + note.clip(0, 12 * OCTAVES - 1).astype(int)
    strengths = np.bincount(cell, weight, len(spectra.long) * 12 * OCTAVES).astype(np.float32)
    return Notes(strengths.reshape(-1, OCTAVES, 12), abs(tuning))


def harmony(detected: Notes) -> Floats:
    """Return the raw harmony features, which do not change when the music is transposed.

    They cover the intervals, the kinds of chord, and how long notes and chords last.
    """
    chord_count = len(detected.strengths) // CHORD_FRAMES
    chroma = unit_vectors(
        detected.strengths[: chord_count * CHORD_FRAMES].reshape(chord_count, -1, 12).sum(axis=1)
        ** 2
    )
    # The magnitudes of a profile's Fourier transform are its interval content.
    intervals = np.abs(np.fft.rfft(chroma))
    overall = np.fft.rfft(unit_vectors(chroma.mean(axis=0)))
    # These products keep the phases that tell major from minor, and cancel the key's.
    shape = np.array(
        [
            overall[a] * overall[b] * overall[a + b].conj()
            for a, b in ((2, 3), (1, 4), (1, 5), (2, 4))
        ]
    )
    shape /= np.abs(shape) ** (2 / 3) + EPSILON
    fits = (chroma @ _TEMPLATES.T).reshape(len(chroma), len(CHORDS), 12).max(axis=2)
    registers = [unit_vectors(part.sum(axis=1)) for part in np.split(detected.strengths, 3, axis=1)]
    persistence = [
        np.vdot(series[lag:], series[:-lag]) / (len(series) - lag)
        for series in (*registers, chroma)
        for lag in (1, 2, 4, 8)
    ]
    return flat_vector(
        detected.in_tune,
        intervals.mean(axis=0),
        intervals.std(axis=0),
        np.abs(overall),
        shape.real,
        shape.imag,
        (fits - fits.mean(axis=1, keepdims=True)).mean(axis=0),
        fits.max(axis=1).mean(),
        np.bincount(fits.argmax(axis=1), minlength=len(CHORDS)) / len(fits),
        persistence,
        [np.abs(np.fft.rfft(unit_vectors(series.mean(axis=0)))) for series in registers],
    )
