"""Scans of the paths that file events name, which may not tell the whole change."""

import os
from contextlib import closing, contextmanager

import pytest

from tunetree.engine.loop import Engine
from tunetree.engine.options import Options
from tunetree.library import open_library


@contextmanager
def scanning_engine(sandbox):
    """Yield an engine that has scanned the whole library, and reads no file."""
    with closing(open_library(str(sandbox.root))) as library:
        engine = Engine(library.db, library.state_dirs, Options(), serves_up_to="update")
        with closing(engine):
            engine.look_at_everything()
            engine.step()
            yield engine


def test_a_file_found_before_the_event_for_its_old_path_is_a_move_but_a_hard_link_is_new(stocked):
    before = stocked.ids()
    with scanning_engine(stocked) as engine:
        stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
        os.link(stocked / "inbox/rock5.flac", stocked / "Loud/linked.flac")
        engine.look_at(["Loud"])
        engine.step()
    after = stocked.ids()
    assert after.pop("Loud/jazz5.flac") == before.pop("inbox/jazz5.flac")
    assert after.pop("Loud/linked.flac") not in before.values()
    assert after == before


@pytest.mark.parametrize(
    ("old", "new"), [("Loud/rock0.flac", "Loud/Rock0.flac"), ("Dance/House", "Dance/HOUSE")]
)
def test_a_change_of_case_is_a_rename_on_a_disk_that_ignores_case(stocked, monkeypatch, old, new):
    def ignoring_case(call):
        def respelt(path, **options):
            return call(path.replace(old, new) if isinstance(path, str) else path, **options)

        return respelt

    before = stocked.ids()
    with scanning_engine(stocked) as engine, monkeypatch.context() as patches:
        stocked.move(old, new)
        for name in ("stat", "lstat", "scandir"):
            patches.setattr(os, name, ignoring_case(getattr(os, name)))
        engine.look_at([old, new])
        engine.step()
    assert stocked.ids() == {path.replace(old, new): track for path, track in before.items()}
