"""The families of features that are stored for each sound, with their versions and widths."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """`width` numbers. Those stored under another `version` are not comparable with today's."""

    name: str
    version: int
    width: int


FAMILIES: tuple[Family, ...] = (
    Family("style", 1, 96),
    Family("timbre", 1, 40),
    Family("rhythm", 1, 32),
    Family("harmony", 1, 24),
    Family("dynamics", 1, 20),
    Family("wavelet texture", 1, 12),
    Family("paper", 1, 35),
    Family("fingerprint", 1, 96),
)

WIDTHS: Mapping[str, int] = {family.name: family.width for family in FAMILIES}
VERSIONS: Mapping[str, int] = {family.name: family.version for family in FAMILIES}

FACETS: tuple[str, ...] = ("style", "timbre", "rhythm", "harmony", "dynamics", "wavelet texture")

# Each facet's share of the similarity before any lesson, chosen by benchmarks/hearing.py.
FACET_WEIGHTS: Mapping[str, float] = {
    "style": 0.78,
    "timbre": 0.05,
    "rhythm": 0.06,
    "harmony": 0.07,
    "dynamics": 0.02,
    "wavelet texture": 0.02,
}

# The version of the tempo, the key, the mood and the style words.
SUMMARY_VERSION: int = 1
