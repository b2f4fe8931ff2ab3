"""Front ends write without the engine's lock, so the engine may work in the middle of a command."""

import shutil
from contextlib import closing

import pytest

from tunetree.engine.options import Options
from tunetree.engine.views.relearning import relearn
from tunetree.learning import pipeline
from tunetree.library import TunetreeError, open_library
from tunetree.library.exchange import imports
from tunetree.library.organise import teaching

JAZZ, ROCK = "inbox/jazz5.flac", "inbox/rock5.flac"


def interrupt(monkeypatch, owner, name, action):
    """Run `action` just before the next call of a function."""
    function = getattr(owner, name)

    def interrupted(*arguments, **options):
        monkeypatch.setattr(owner, name, function)
        action()
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, interrupted)


def relearn_during(action, monkeypatch, library, view):
    """Relearn a view, and run `action` between reading the snapshot and storing the result."""
    interrupt(monkeypatch, pipeline, "learn", action)
    relearn(library.state_dirs, Options(), [library.view(view).id])


@pytest.fixture
def library(stocked):
    with closing(open_library()) as library:
        yield library


@pytest.fixture
def merge_copy(stocked):
    """Scan a copy of JAZZ. Calling the result deletes JAZZ, whose id then replaces the copy's."""
    stocked.copy(JAZZ, "inbox/copy.flac")
    stocked.scan()
    original_id = stocked.ids()[JAZZ]

    def merge():
        (stocked / JAZZ).unlink()
        stocked.scan()
        assert stocked.ids()["inbox/copy.flac"] == original_id

    return merge


@pytest.mark.parametrize(
    ("kind", "text"),
    [("plays", "time,path\n1700000000,{}\n"), ("playlist", "{}\n")],
    ids=["plays", "playlist"],
)
def test_an_import_follows_a_track_whose_id_changes_meanwhile(
    stocked, merge_copy, monkeypatch, kind, text
):
    file = stocked.folder / "imported"
    file.write_text(text.format(stocked / "inbox/copy.flac"))
    with closing(open_library()) as library:
        interrupt(monkeypatch, library.db, "writing", merge_copy)
        assert getattr(imports, kind)(library, file).new == 1
    assert stocked.json("import", kind, file)["new"] == 0


def test_a_lesson_about_a_track_whose_id_has_gone_is_refused_with_a_remedy(
    stocked, library, merge_copy
):
    copy = library.track("inbox/copy.flac")
    merge_copy()
    with pytest.raises(TunetreeError, match="give the lesson again"):
        teaching.place(library, [copy], "Loud")
    assert stocked.json("lessons") == []


def test_a_name_given_during_a_relearning_stays(stocked, library, monkeypatch):
    stocked.run("view", "add", "ears")
    stocked.run("teach", "--view", "ears", "apart", stocked / JAZZ, stocked / ROCK)
    group = "/".join(stocked.places("ears")[JAZZ])

    def rename():
        stocked.run("teach", "rename", "--view", "ears", group, "Sundays")

    relearn_during(rename, monkeypatch, library, "ears")
    assert "Sundays" in stocked.places("ears")[JAZZ]


def test_a_purge_and_a_new_role_during_a_relearning_stay(stocked, library, monkeypatch):
    def change():
        (stocked / JAZZ).unlink()
        stocked.scan()
        stocked.run("purge", "--yes")
        stocked.run("folder", "Dance/House", "--role", "inbox")

    relearn_during(change, monkeypatch, library, "learned")
    assert stocked.places().keys() == stocked.ids().keys()
    assert len(stocked.json("suggest", "house")) == 7
    assert library.db.problems() == []


def test_a_library_that_is_replaced_during_a_relearning_goes_on_learning(
    stocked, library, monkeypatch
):
    first, second = stocked.root, stocked.folder / "Second"
    ids = stocked.ids()
    shutil.move(first, second)
    stocked.run("scan", second)
    stocked.run("teach", "place", ids[JAZZ], "Loud")
    # The library that stayed behind gets more changes than its copy.
    for _ in range(8):
        stocked.run("--library", first, "teach", "place", ids[ROCK], "Bar jazz")

    def move_back():
        shutil.move(second, first)
        open_library(str(first), remember=True).close()

    relearn_during(move_back, monkeypatch, library, "learned")
    stocked.scan()
    assert [stocked.places()[path][0] for path in (JAZZ, ROCK)] == ["Loud", "Loud"]
