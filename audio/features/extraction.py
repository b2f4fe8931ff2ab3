"""Computing the raw features of a signal, which need no fitted model."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..arrays import Floats
from .dynamics import dynamics
from .harmony import Notes, harmony, notes
from .rhythm import onset_strengths, rhythm
from .spectrograms import Spectra, compute_spectra
from .timbre import timbre
from .wavelet_texture import Subband, subbands, wavelet_texture


@dataclass(frozen=True)
class RawFeatures:
    """The raw features of a signal, and the intermediate results that later steps reuse.

    `features` holds a vector, not yet standardised, for each default facet except style.
    """

    spectra: Spectra
    notes: Notes
    subbands: list[Subband]
    features: Mapping[str, Floats]


def extract_features(samples: Floats) -> RawFeatures:
    """Compute the raw features of mono `samples` at the analysis sample rate."""
    spectra = compute_spectra(samples)
    detected_notes = notes(spectra)
    octaves = subbands(spectra.signal)
    features = {
        "timbre": timbre(spectra),
        "rhythm": rhythm(spectra, onset_strengths(spectra.fine)),
        "harmony": harmony(detected_notes),
        "dynamics": dynamics(spectra),
        "wavelet texture": wavelet_texture(octaves),
    }
    return RawFeatures(spectra, detected_notes, octaves, features)
