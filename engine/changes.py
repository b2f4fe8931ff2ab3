"""Writing what changed on disk into the database."""

from collections.abc import Iterable

from ..storage import analyses, files, tags
from ..storage.database import Database
from ..storage.files import Sighting
from .jobs import Probe
from .layout import Layout
from .moves import Move, learn_from_hand
from .reconcile import Changes, reconcile


def apply(
    db: Database, layout: Layout, changes: Changes, now: float, relocated: dict[str, str]
) -> list[Move]:
    """Apply changes that were matched by stat. Return the moves, from which one may learn."""
    before = [layout.chain(was.folder) for was, _ in changes.moved]
    layout.relocate(relocated)
    pairs = [*changes.changed, *changes.moved]
    for was, file in pairs:
        files.update(db, was.track, file, layout.ensure(file.folder).id, now)
    added = [files.add(db, file, layout.ensure(file.folder).id, now) for file in changes.added]
    lost = [was.track for was in changes.missing]
    files.mark_missing(db, lost, now)
    shifted = [was.track for was, file in pairs if was.missing_at or was.path != file.path]
    files.touch(db, added + lost + shifted)
    layout.refresh_roles(entered={file.folder for _, file in changes.moved})
    return [
        Move(was.track, chain, layout.chain(file.folder), now)
        for chain, (was, file) in zip(before, changes.moved, strict=True)
    ]


def find_heirs(db: Database, layout: Layout, tracks: Iterable[int]) -> None:
    """Let missing tracks take over the younger files that hold their music.

    `tracks` have just gone missing, or have just been probed.
    """
    if not files.any_missing(db):
        return
    related = files.relatives(db, tracks)
    # A sound that a changed file had may yet turn out to have left it, as when two files swap.
    disputed = {file.sound for file in related if not file.probed and not file.missing_at}
    changes = reconcile(
        known=[file for file in related if file.missing_at],
        found=[file for file in related if file.sound and file.sound not in disputed],
    )
    pairs = [*changes.changed, *changes.moved]
    # An heir may have gone missing in turn. Such a line of succession is taken a step at a time.
    succeeded = {was.track for was, _ in pairs}
    pairs = [(was, heir) for was, heir in pairs if heir.track not in succeeded]
    for was, heir in pairs:
        files.inherit(db, was.track, heir.track)
    files.touch(db, (was.track for was, _ in pairs))
    moves = [
        Move(was.track, layout.chain(was.folder), layout.chain(heir.folder), heir.added_at)
        for was, heir in pairs
    ]
    learn_from_hand(db, moves)
    if pairs:
        find_heirs(db, layout, (was.track for was, _ in pairs))


def identify(db: Database, probes: dict[int, Probe], now: float) -> None:
    """Store the sound and tags that were read from files, and see which tracks these are."""
    layout = Layout(db)
    old_tags = tags.of(db, probes)
    new: list[int] = []
    retagged: list[int] = []
    for file in files.by_ids(db, probes):
        probe = probes[file.track]
        if (file.sound, old_tags.get(file.track)) == (probe.sound, probe.tags):
            analyses.set_sound(db, file.track, probe.sound)
        elif _is_another_track(db, file, probe.sound):
            files.mark_missing(db, [file.track], now)
            files.touch(db, [file.track])
            new.append(_store(db, files.add(db, file, layout.ensure(file.folder).id, now), probe))
        else:
            (retagged if file.sound == probe.sound else new).append(_store(db, file.track, probe))
    files.touch(db, new + retagged)
    layout.refresh_roles(
        entered={file.folder for file in files.by_ids(db, new)},
        retagged={file.folder for file in files.by_ids(db, retagged)},
    )
    find_heirs(db, layout, [*probes, *new])
    _learn_from_copies(db, layout, new)


def _store(db: Database, track: int, probe: Probe) -> int:
    tags.save(db, track, probe.tags)
    analyses.set_sound(db, track, probe.sound)
    return track


def _is_another_track(db: Database, file: Sighting, sound: bytes) -> bool:
    """Say whether a rewritten file now holds the music of a track that has left its own file.

    One that was never analysed is a copy that has grown, and may simply be that track's heir.
    """
    if not file.analysed or file.sound == sound:
        return False
    return any(other.missing_at or not other.probed for other in files.by_sound(db, sound))


def _learn_from_copies(db: Database, layout: Layout, tracks: list[int]) -> None:
    """A copy is a lesson if it was made after its original became known."""
    moves = []
    for copy in files.by_ids(db, tracks):
        twins = [f for f in files.by_sound(db, copy.sound or b"") if not f.missing_at]
        if twins and twins[0].added_at < min(copy.added_at, copy.stat.ctime / 1e9):
            before, after = (layout.chain(file.folder) for file in (twins[0], copy))
            moves.append(Move(copy.track, before, after, copy.added_at))
    learn_from_hand(db, (move for move in moves if move.taste_folder), source="copy")
