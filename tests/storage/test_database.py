import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tunetree.library import TunetreeError, open_library
from tunetree.storage import facts
from tunetree.storage.database import MIGRATIONS, Database

FIXTURES = sorted(Path(__file__).parent.glob("version_*.db.gz"))


def test_a_new_database_has_a_log_foreign_keys_and_a_version(tmp_path):
    with closing(Database(tmp_path / "library.db")) as db:
        pragmas = [
            db.value(f"PRAGMA {name}") for name in ("journal_mode", "foreign_keys", "user_version")
        ]
    assert pragmas == ["wal", 1, len(MIGRATIONS)]


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    with closing(Database(tmp_path / "library.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "library.db").read_bytes()
    with pytest.raises(TunetreeError, match="newer release"):
        Database(tmp_path / "library.db")
    assert (tmp_path / "library.db").read_bytes() == before


def test_a_migration_backs_up_first_and_is_all_or_nothing(tmp_path):
    path, step = tmp_path / "library.db", tmp_path / "next.sql"
    with closing(Database(path)) as db:
        facts.set_root(db, "/music")
    step.write_text("DELETE FROM facts; SELECT * FROM no_such_table")
    with pytest.raises(sqlite3.Error):
        Database(path, [*MIGRATIONS, step.parent])
    with closing(Database(path)) as db:
        assert facts.root(db) == "/music"
    step.write_text("DELETE FROM facts")
    with closing(Database(path, [*MIGRATIONS, step.parent])) as db:
        assert facts.root(db) == ""
    with closing(Database(tmp_path / f"library.db.version-{len(MIGRATIONS)}.bak")) as backup:
        assert facts.root(backup) == "/music"


def test_there_is_a_fixture_for_every_format():
    assert len(FIXTURES) == len(MIGRATIONS)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_library_of_each_released_format_opens_whole(sandbox, fixture):
    with closing(open_library(str(sandbox.root), remember=True)) as library:
        path = library.home.database
    path.write_bytes(gzip.decompress(fixture.read_bytes()))

    tracks = sandbox.json("tracks")
    assert (len(tracks), sum(track["plays"] for track in tracks)) == (12, 2)
    kinds = ["move", "move", "closer", "together", "apart", "place", "rename", "mood", "feedback"]
    assert [lesson["kind"] for lesson in sandbox.json("lessons")] == kinds
    assert [folder["role"] for folder in sandbox.json("folder") if folder["chosen"]] == ["taste"]
    assert len(sandbox.json("similar", tracks[0]["id"])) == 10
    for view in ("learned", "artist", "mood", "folders", "groove"):
        assert len(sandbox.places(view)) == 12
    assert {"Noise", "Party"} <= {group["name"] for group in sandbox.json("tree")["children"]}
