"""The names within an artist credit, such as `A & B` or `A (feat. B)`. Everything here is pure.

A credit alone cannot tell a band from a collaboration, so these functions only list the readings.
"""

import re
from functools import lru_cache

# The ways in which taggers spell "Various Artists", in lower case.
VARIOUS_ARTISTS_SPELLINGS = frozenset({"various artists", "various", "va", "v.a.", "v/a"})
# A pattern for the word that introduces a featured artist.
FEATURING = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
_GUESTS = re.compile(rf"(?i)(?:\s|\s?[(\[]){FEATURING}.*|\s[(\[]with\s.*")
# The lookahead lets matches overlap, as the two in `Lil Nas X & B` do.
_JOINER = re.compile(r"(?i)(?=(,\s*|\s(?:[&+x×]|and|with|w/|vs\.?|versus|meets|presents)\s))")


def without_guests(credit: str) -> str:
    """Return a credit without its featured artists."""
    return _GUESTS.sub("", credit) or credit


@lru_cache(maxsize=4096)
def leading_names(credit: str) -> tuple[str, ...]:
    """Return each start of a credit that may be its main artist, longest first.

    For `A, B & C feat. D` these are `A, B & C`, `A, B` and `A`.
    """
    whole = without_guests(credit)
    starts = [whole[: joiner.start()] for joiner in _JOINER.finditer(whole) if joiner.start()]
    return (whole, *reversed(starts))


@lru_cache(maxsize=4096)
def all_names(credit: str) -> tuple[str, ...]:
    """Return each run of a credit's names that may be an artist, without the featured ones."""
    whole = without_guests(credit)
    rests = [whole, *(whole[joiner.end(1) :] for joiner in _JOINER.finditer(whole))]
    return tuple(name for rest in rests if rest for name in leading_names(rest))
