"""Writing backups, and restoring them into libraries that have changed since."""

import gzip
import shutil
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from tests.conftest import enter
from tests.sandbox import Sandbox, wait_until
from tunetree.storage.backups import OMITTED_TABLES
from tunetree.storage.database import Database

pytestmark = pytest.mark.usefixtures("inline_children")


def test_a_backup_applies_on_another_machine_by_sound(stocked, tmp_path, monkeypatch):
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    stocked.scan()
    stocked.run("folder", stocked / "Dance", "--role", "catalog")
    stocked.run("view", "add", "groove", "--facets", "rhythm")
    stocked.run(
        "teach",
        "--view",
        "groove",
        "apart",
        stocked / "inbox/rock5.flac",
        stocked / "inbox/rock6.flac",
    )
    stocked.run("teach", "place", stocked / "inbox/house5.flac", "Party")
    (tmp_path / "plays.csv").write_text("time,path\n1700000000,inbox/rock5.flac\n")
    stocked.run("import", "plays", tmp_path / "plays.csv")
    stocked.run("backup", tmp_path / "taste.backup")

    other = Sandbox(tmp_path / "other")
    shutil.copytree(stocked.root, other.root, dirs_exist_ok=True)
    other.move("inbox/rock5.flac", "inbox/renamed.flac")
    away = (other / "inbox/house5.flac").rename(tmp_path / "away.flac")
    enter(other, monkeypatch).scan()
    done = [other.json("restore", tmp_path / "taste.backup") for _ in range(2)]
    assert [(counts["lessons"], counts["plays"]) for counts in done] == [(3, 1), (0, 0)]
    lessons = other.json("lessons")
    assert [(lesson["kind"], lesson["view"]) for lesson in lessons] == [
        ("move", "learned"),
        ("apart", "groove"),
        ("place", "learned"),
    ]
    assert lessons[0]["to"] == str(other / "Loud")
    assert other.tracks()["inbox/renamed.flac"]["plays"] == 1
    assert other.places()["Dance/House/house0.flac"][0] == "House"
    assert (
        other.places("groove")["inbox/renamed.flac"] != other.places("groove")["inbox/rock6.flac"]
    )
    shutil.copyfile(away, other / "inbox/late.flac")
    assert other.scan()["missing"] == 0
    assert other.places()["inbox/late.flac"][0] == "Party"


def test_only_a_backup_is_restored_or_overwritten(stocked):
    (stocked.folder / "notes.txt").write_text("mine")
    assert "not a backup" in stocked.refusal("backup", stocked.folder / "notes.txt")
    assert "not a backup" in stocked.refusal("restore", stocked.folder / "notes.txt")
    assert "No such file" in stocked.refusal("restore", stocked.folder / "absent")
    for _ in range(2):
        stocked.run("backup", stocked.folder / "taste.backup")


def test_the_doctor_names_the_remedy_for_a_damaged_database(stocked):
    assert {finding["level"] for finding in stocked.json("doctor")} <= {"ok", "advice"}
    (database,) = (stocked.folder / "data").rglob("library.db")
    database.write_bytes(b"ruined" * 1000)
    assert "tunetree doctor" in stocked.refusal("status")
    assert "tunetree restore" in stocked.refusal("doctor")


def lose_the_database(library):
    shutil.rmtree(library.folder / "data")
    library.scan()


def test_lessons_that_were_forgotten_since_come_back_and_newer_ones_stay(stocked, tmp_path):
    rows = "".join(f"together,inbox/{s}5.flac,inbox/{s}6.flac\n" for s in ("jazz", "rock", "house"))
    (tmp_path / "lessons.csv").write_text(f"lesson,a,b\n{rows}")
    stocked.run("teach", "--from", tmp_path / "lessons.csv")
    for track, group in (("jazz5", "Early"), ("jazz5", "Late"), ("rock5", "Early")):
        stocked.run("teach", "place", stocked / f"inbox/{track}.flac", group)
    stocked.run("backup", tmp_path / "taste.backup")
    before = stocked.json("lessons")

    stocked.run("forget", before[0]["id"], before[3]["id"])
    stocked.move("inbox/house5.flac", "../away.flac")
    stocked.scan()
    stocked.run("purge", "--yes")
    stocked.move("../away.flac", "inbox/house5.flac")
    stocked.run("teach", "place", stocked / "inbox/rock5.flac", "Newer")
    restored = [stocked.json("restore", tmp_path / "taste.backup")["lessons"] for _ in range(2)]
    assert restored == [3, 0]
    after = [(lesson["tracks"], lesson["subject"]) for lesson in stocked.json("lessons")]
    assert sorted(after[:3]) == sorted((lesson["tracks"], None) for lesson in before[:3])
    assert [subject for _, subject in after[3:]] == ["Late", "Newer"]


def test_plays_go_to_another_encoding_and_never_to_another_song(sandbox, tmp_path):
    for seed, name in enumerate(("converted", "replaced", "retagged")):
        sandbox.add(f"{name}.flac", seed=seed, title=name, artist="Band")
    sandbox.scan()
    for name in ("converted", "replaced", "retagged"):
        sandbox.play(f"{name}.flac")
    sandbox.run("backup", tmp_path / "taste.backup")
    (sandbox / "converted.flac").unlink()
    sandbox.add("Band/01.mp3", seed=0, title="converted", artist="Band")
    sandbox.add("replaced.flac", seed=9, title="replaced", artist="Band")
    (sandbox / "retagged.flac").unlink()
    sandbox.add("Band/02.mp3", seed=2, title="Another name", artist="Band")
    lose_the_database(sandbox)

    done = [sandbox.json("restore", tmp_path / "taste.backup")["plays"] for _ in range(2)]
    assert done == [3, 0]
    assert sandbox.tracks("plays:1", "-is:missing").keys() == {"Band/01.mp3", "Band/02.mp3"}
    sandbox.add("late.mp3", seed=1, title="replaced", artist="Band")
    assert sandbox.scan()["missing"] == 0
    assert sandbox.tracks()["late.mp3"]["plays"] == 1


@pytest.mark.parametrize("lost", [False, True], ids=["same library", "new library"])
def test_roles_and_names_follow_folders_that_were_renamed(stocked, tmp_path, lost):
    stocked.run("folder", stocked / "Dance", "--role", "catalog")
    stocked.run("teach", "rename", "Loud", "Noise")
    stocked.run("teach", "place", stocked / "inbox/rock5.flac", "Noise/Fast")
    stocked.move("inbox/jazz5.flac", "Bar jazz/jazz5.flac")
    stocked.scan()
    stocked.run("backup", tmp_path / "taste.backup")
    stocked.run("folder", stocked / "Dance", "--role", "auto")
    stocked.run("forget", *(lesson["id"] for lesson in stocked.json("lessons")))
    for old, new in (("Dance", "Club"), ("Loud", "Guitars/Heavy"), ("Bar jazz", "Loud")):
        stocked.move(old, new)
    if lost:
        lose_the_database(stocked)

    stocked.run("restore", tmp_path / "taste.backup")
    places = stocked.places()
    assert places["Club/House/house0.flac"][0] == "House"
    assert places["inbox/rock5.flac"] == ("Guitars", "Noise", "Fast")
    assert places["Loud/jazz0.flac"][0] == "Loud"
    moves = [
        lesson for lesson in stocked.json("lessons") if lesson["from"] == str(stocked / "inbox")
    ]
    assert [lesson["to"] for lesson in moves] == [str(stocked / "Loud")]


def test_an_emptied_inbox_does_not_give_its_role_to_where_its_tracks_went(stocked, tmp_path):
    stocked.run("folder", stocked / "Loud", "--role", "inbox")
    stocked.run("backup", tmp_path / "taste.backup")
    stocked.move("Loud", "Guitars")
    (stocked / "Loud").mkdir()
    lose_the_database(stocked)
    stocked.run("restore", tmp_path / "taste.backup")
    assert stocked.places()["Guitars/rock0.flac"][0] == "Guitars"


def test_a_backup_of_format_1_is_restored_whole(sandbox, tmp_path):
    saved = Path(__file__).parents[2] / "storage/version_1.backup.gz"
    (tmp_path / "old.backup").write_bytes(gzip.decompress(saved.read_bytes()))
    for folder, style in (("Bar jazz", "jazz"), ("Loud", "rock")):
        for n in range(6):
            path = f"{folder if n < 4 else 'inbox'}/{style}{n}.mp3"
            sandbox.add(path, style, title=f"{style} {n}", artist=f"Act {n}")
    sandbox.scan()
    done = sandbox.json("restore", tmp_path / "old.backup")
    assert [done[key] for key in ("tracks", "absent", "lessons", "plays")] == [12, 0, 9, 2]
    assert {"Noise", "Party"} <= {group["name"] for group in sandbox.json("tree")["children"]}
    assert len(sandbox.places("groove")) == 12
    assert [folder["role"] for folder in sandbox.json("folder") if folder["chosen"]] == ["taste"]


def test_the_daemon_keeps_a_few_dated_backups(stocked):
    (database,) = (stocked.folder / "data").rglob("library.db")
    folder = database.with_name("backups")
    folder.mkdir()
    for day in ("01-05", "02-03", "02-20", "03-01", "03-02", "03-03", "03-04"):
        (folder / f"2020-{day}.backup").touch()
    stocked.play("Loud/rock0.flac")
    stocked.daemon()
    kept = ["2020-02-03", "2020-03-01", "2020-03-03", "2020-03-04", str(date.today())]
    wait_until(lambda: sorted(path.stem for path in folder.iterdir()) == kept)
    assert stocked.json("restore", folder / f"{kept[-1]}.backup")["tracks"] == 21


def test_no_table_of_a_backup_refers_to_one_that_is_left_out(tmp_path):
    with closing(Database(tmp_path / "empty.db")) as db:
        references = db.execute(
            """SELECT name, "table", "from" FROM sqlite_master, pragma_foreign_key_list(name)
               WHERE type = 'table'"""
        ).fetchall()
    dangling = [
        (table, column)
        for table, parent, column in references
        if parent in OMITTED_TABLES and table not in OMITTED_TABLES
    ]
    assert dangling == [("tracks", "analysis_id")]  # A backup sets this one to NULL.


def test_a_role_that_was_chosen_since_the_backup_stays(stocked, tmp_path):
    stocked.run("folder", stocked / "Loud", "--role", "catalog")
    stocked.run("backup", tmp_path / "taste.backup")
    stocked.run("folder", stocked / "Loud", "--role", "inbox")
    stocked.run("restore", tmp_path / "taste.backup")
    assert stocked.json("folder", stocked / "Loud")[0]["role"] == "inbox"
