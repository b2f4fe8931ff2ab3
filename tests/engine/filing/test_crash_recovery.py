"""A filing or an undo that is killed at any point is completed by running it again."""

import itertools
import os
from contextlib import closing
from dataclasses import replace

import pytest

from tests.engine.identity.test_stable_ids import retag
from tests.filing_support import Crash, album, listing
from tunetree.engine.filing import FilingRequest, carry_out_filing, plan_filing
from tunetree.library import open_library
from tunetree.storage.user_data.journal import Filing

FILE_OPERATIONS = ("link", "symlink", "unlink", "rename", "mkdir", "rmdir", "fsync")


@pytest.fixture
def db(stocked):
    """The database of a library with an album in `inbox/Red`, which has a cover and a link."""
    album(stocked, "inbox/Red", "Trio", "Red", extras=["cover.jpg"])
    (stocked / "inbox/Red/folder.jpg").symlink_to("cover.jpg")
    stocked.scan()
    with closing(open_library()) as library:
        yield library.db


def planned_filing(db, sandbox, *, copies):
    tracks = [track["id"] for track in sandbox.tracks("trio").values()]
    plan = plan_filing(db, FilingRequest({"Loud": tracks}, copies))
    return Filing(1, False, "planned", tuple(plan.transfers))


def run(db, filing):
    return carry_out_filing(db, filing, heartbeat=lambda: None)


def is_killed(db, filing, *, after_operations):
    """Run a filing, and say whether it needed more than this many file operations.

    Every later operation fails too, since a killed process does not clean up.
    """
    calls = itertools.count()

    def limited(operation):
        def call(*arguments, **options):
            if next(calls) >= after_operations:
                raise Crash
            return operation(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in FILE_OPERATIONS:
            monkeypatch.setattr(os, name, limited(getattr(os, name)))
        try:
            run(db, filing)
        except Crash:
            return True
    return False


@pytest.mark.parametrize("copies", [False, True], ids=["move", "copy"])
def test_a_filing_and_its_undo_are_completed_after_a_kill_at_any_point(stocked, db, copies):
    filing = planned_filing(db, stocked, copies=copies)
    filed = (replace(t, done=True, found_at=t.new_path) for t in filing.transfers)
    undo = replace(filing, state="undoing", transfers=tuple(filed))
    before, contents = listing(stocked), listing(stocked, "inbox/Red")
    for operations in itertools.count():
        killed = is_killed(db, filing, after_operations=operations)
        assert {(t.done, t.error) for t in run(db, filing)} == {(True, None)}
        assert listing(stocked, "Loud/Red") == contents
        assert listing(stocked, "inbox/Red") == (contents if copies else {})
        killed |= is_killed(db, undo, after_operations=operations)
        assert {(t.done, t.error) for t in run(db, undo)} == {(False, None)}
        assert listing(stocked) == before
        if not killed:
            break
    assert operations > len(filing.transfers)


def test_a_finished_copy_is_kept_if_its_original_changes_before_the_filing_resumes(stocked, db):
    filing = planned_filing(db, stocked, copies=True)
    run(db, filing)
    contents = listing(stocked, "Loud/Red")
    retag(stocked / "inbox/Red/01.flac", title="Changed")
    assert {(t.done, t.error) for t in run(db, filing)} == {(True, None)}
    assert listing(stocked, "Loud/Red") == contents
