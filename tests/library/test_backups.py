import shutil

from tests.conftest import enter
from tests.sandbox import Sandbox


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
    assert [(own["lessons"], own["plays"]) for own in done] == [(3, 1), (0, 0)]
    lessons = other.json("lessons")
    assert [(own["kind"], own["view"]) for own in lessons] == [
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
    assert {own["level"] for own in stocked.json("doctor")} <= {"ok", "advice"}
    (database,) = (stocked.folder / "data").rglob("library.db")
    database.write_bytes(b"ruined" * 1000)
    assert "tunetree doctor" in stocked.refusal("status")
    assert "tunetree restore" in stocked.refusal("doctor")
