"""Recognising exported playlists when they come back, by themselves or as a DJ's crates.

They hold tunetree's guesses, which must not teach it. A playlist is known by a digest of its name
and its tracks, so one that the user has renamed or edited counts as the user's.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from ...conventions.spelling import fold, key_id
from ...integrations.entries import Crate
from ...storage import facts
from ...storage.database import Database

# This many digests are kept, newest first. That is many versions of a tree of 1,000 groups.
_MAX_DIGESTS = 20_000


def remember(db: Database, crates: Sequence[Crate]) -> None:
    """Record the playlists of an export."""
    exported = list(_digests(crates))
    with db.writing():
        digests = list(dict.fromkeys([*exported, *facts.exported_digests(db)]))
        facts.set_exported_digests(db, digests[:_MAX_DIGESTS])


def among(db: Database, crates: Mapping[tuple[str, ...], Set[int]]) -> set[tuple[str, ...]]:
    """Return the paths of those crates that are exported playlists, given each one's tracks."""
    known = set(facts.exported_digests(db))
    return {
        names for names, tracks in crates.items() if tracks and _digest(names[-1], tracks) in known
    }


def _digests(crates: Sequence[Crate]) -> Iterator[int]:
    for crate in crates:
        tracks = {entry.id for entry in crate.entries}
        yield from (_digest(name, tracks) for name in sorted({crate.name, crate.full_name}))
        yield from _digests(crate.children)


def _digest(name: str, tracks: Iterable[int]) -> int:
    # Only letters count, since a file's name loses punctuation and a DJ program adds a number to a
    # name that is taken.
    return key_id(f"{''.join(filter(str.isalpha, fold(name)))} {sorted(tracks)}")
