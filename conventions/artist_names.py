"""Splitting an artist credit, such as `A & B` or `A (feat. B)`, into the names that it may hold.

The text alone does not show whether `A & B` is one band or two artists, so these functions list
every possibility and leave the choice to the caller.
"""

import re
from functools import lru_cache

# Taggers spell "Various Artists" in these ways, given in lower case.
VARIOUS_ARTISTS_SPELLINGS = frozenset({"various artists", "various", "va", "v.a.", "v/a"})
# This pattern matches the word that introduces a featured artist.
FEATURING = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
_FEATURED_ARTISTS = re.compile(rf"(?i)(?:\s|\s?[(\[]){FEATURING}.*|\s[(\[]with\s.*")
# This matches what joins two names. The lookahead lets matches overlap, as those of ` X ` and ` & `
# do in `Lil Nas X & B`.
_JOINER = re.compile(r"(?i)(?=(,\s*|\s(?:[&+x×]|and|with|w/|vs\.?|versus|meets|presents)\s))")


def without_featured_artists(credit: str) -> str:
    """Return a credit without its featured artists."""
    return _FEATURED_ARTISTS.sub("", credit) or credit


@lru_cache(maxsize=4096)
def leading_names(credit: str) -> tuple[str, ...]:
    """Return each prefix of a credit that may be its main artist, longest first.

    For `A, B & C feat. D` these are `A, B & C`, `A, B` and `A`.
    """
    main_credit = without_featured_artists(credit)
    starts = [
        main_credit[: joiner.start()] for joiner in _JOINER.finditer(main_credit) if joiner.start()
    ]
    return (main_credit, *reversed(starts))


@lru_cache(maxsize=4096)
def all_names(credit: str) -> tuple[str, ...]:
    """Return each run of consecutive names in a credit, leaving out featured artists.

    For `A & B feat. C` these are `A & B`, `A` and `B`.
    """
    main_credit = without_featured_artists(credit)
    rests = [
        main_credit,
        *(main_credit[joiner.end(1) :] for joiner in _JOINER.finditer(main_credit)),
    ]
    return tuple(name for rest in rests if rest for name in leading_names(rest))
