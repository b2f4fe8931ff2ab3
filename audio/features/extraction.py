"""Everything that is measured of a signal before any fitted model sees it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..arrays import Floats
from .dynamics import dynamics
from .harmony import Notes, harmony, notes
from .rhythm import onsets, rhythm
from .spectrograms import Spectra, transform
from .timbre import timbre
from .wavelet_texture import Subband, subbands, wavelet_texture


@dataclass(frozen=True)
class RawFeatures:
    """`features` holds the raw numbers of each facet but style; the rest is what they came from."""

    spectra: Spectra
    onsets: Floats
    notes: Notes
    subbands: list[Subband]
    features: Mapping[str, Floats]


def extract_features(samples: Floats) -> RawFeatures:
    """Measure mono `samples` at RATE."""
    spectra = transform(samples)
    strengths, heard, octaves = onsets(spectra.fine), notes(spectra), subbands(spectra.signal)
    features = {
        "timbre": timbre(spectra),
        "rhythm": rhythm(spectra, strengths),
        "harmony": harmony(heard),
        "dynamics": dynamics(spectra),
        "wavelet texture": wavelet_texture(octaves),
    }
    return RawFeatures(spectra, strengths, heard, octaves, features)
