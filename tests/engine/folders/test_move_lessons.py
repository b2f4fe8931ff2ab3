"""Only taste becomes a lesson."""

import shutil
import zlib

import pytest

from tests.engine.identity.test_stable_ids import retag
from tunetree.engine.folders import move_lessons
from tunetree.engine.identity import relinking
from tunetree.engine.scanning import scanner

pytestmark = pytest.mark.usefixtures("inline_children")

JAZZ = "Bar jazz/jazz0.flac"


def add_album(sandbox, folder, artist="Trio", album="Blue Hours", tracks=3):
    for n in range(tracks):
        sandbox.add(
            f"{folder}/{n}.flac", "jazz", title=f"Part {n}", artist=artist, album=album, track=n + 1
        )
    sandbox.scan()


def test_a_move_is_one_lesson_that_says_what_it_did(stocked):
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    stocked.move("inbox/house5.flac", "Loud/house5.flac")
    stocked.scan()
    assert stocked.moves() == [(["Loud/house5.flac", "Loud/jazz5.flac"], "inbox", "Loud")]
    lesson = stocked.json("lessons")[0]
    assert "followed" in lesson["effect"]
    assert stocked.places()["Loud/jazz5.flac"][0] == "Loud"
    assert (
        0
        < stocked.json("constraints", lesson["id"])["count"]
        < stocked.json("constraints")["count"]
    )


def test_moves_into_two_folders_are_two_lessons(stocked):
    stocked.move("inbox/jazz5.flac", "Bar jazz/jazz5.flac")
    stocked.move("inbox/rock5.flac", "Loud/rock5.flac")
    stocked.scan()
    assert sorted(to for _, _, to in stocked.moves()) == ["Bar jazz", "Loud"]


def test_a_move_from_unrelated_folders_names_none_of_them(stocked):
    stocked.move("inbox/jazz5.flac", "Bar jazz/jazz5.flac")
    stocked.move("Loud/rock0.flac", "Bar jazz/rock0.flac")
    stocked.scan()
    assert "2 tracks: the music folder → Bar jazz" in stocked.run("lessons")
    assert "You moved it here." in stocked.run("show", "Bar jazz/rock0.flac")
    stocked.move("Bar jazz", "Lounge")
    stocked.scan()
    assert "2 tracks: the music folder → Lounge" in stocked.run("lessons")


def test_a_gesture_goes_on_across_scans_until_there_is_a_pause(stocked, monkeypatch):
    for name, gap, lessons in (("jazz5", 600, 1), ("jazz6", 600, 1), ("rock5", 0, 2)):
        monkeypatch.setattr(move_lessons, "GESTURE_GAP_S", gap)
        stocked.move(f"inbox/{name}.flac", f"Bar jazz/{name}.flac")
        stocked.scan()
        assert len(stocked.moves()) == lessons


def test_a_moved_album_is_one_lesson(stocked):
    add_album(stocked, "inbox/Blue Hours")
    stocked.move("inbox/Blue Hours", "Bar jazz/Blue Hours")
    stocked.scan()
    (lesson,) = stocked.json("lessons")
    assert len(lesson["tracks"]) == 3
    assert stocked.moves()[0][1:] == ("inbox/Blue Hours", "Bar jazz/Blue Hours")


def test_a_copy_into_a_taste_folder_is_a_lesson_and_needs_no_suggestion(stocked):
    stocked.copy("inbox/jazz5.flac", "Bar jazz/jazz5.flac")
    stocked.scan()
    assert stocked.moves() == [(["Bar jazz/jazz5.flac"], "inbox", "Bar jazz")]
    assert str(stocked / "inbox/jazz5.flac") not in [s["path"] for s in stocked.json("suggest")]
    (stocked / "inbox/jazz5.flac").unlink()
    stocked.scan()
    assert stocked.moves() == [(["Bar jazz/jazz5.flac"], "inbox", "Bar jazz")]


def test_a_move_to_the_inbox_teaches_not_here(stocked):
    stocked.move(JAZZ, "inbox/jazz0.flac")
    stocked.scan()
    assert stocked.moves() == [(["inbox/jazz0.flac"], "Bar jazz", "inbox")]
    assert stocked.places()["inbox/jazz0.flac"][:1] != ("Bar jazz",)


def test_moving_back_retracts_and_moving_on_supersedes(stocked):
    stocked.move(JAZZ, "Loud/a.flac")
    stocked.scan()
    stocked.move("Loud/a.flac", "Dance/House/a.flac")
    stocked.scan()
    assert stocked.moves() == [(["Dance/House/a.flac"], "Loud", "Dance/House")]
    stocked.move("Dance/House/a.flac", "Loud/a.flac")
    stocked.scan()
    assert stocked.moves() == [(["Loud/a.flac"], "Bar jazz", "Loud")]
    stocked.move("Loud/a.flac", JAZZ)
    stocked.scan()
    assert stocked.moves() == []


def test_tidying_teaches_nothing(stocked):
    add_album(stocked, "Bar jazz/Trio/Blue Hours")
    stocked.move(JAZZ, "Bar jazz/renamed.flac")
    stocked.move("Loud", "Very loud")
    stocked.move("inbox/rock5.flac", "inbox/maybe/rock5.flac")
    stocked.move("Dance/House/house0.flac", ".Trash-1000/files/house0.flac")
    for n in range(3):
        retag(stocked / f"Bar jazz/Trio/Blue Hours/{n}.flac", artist="The Night Band", album="Dusk")
    stocked.scan()
    for n in range(3):
        stocked.move(
            f"Bar jazz/Trio/Blue Hours/{n}.flac", f"Bar jazz/Night Band, The/1999 - Dusk/{n}.flac"
        )
    shutil.rmtree(stocked / "Bar jazz/Trio")
    assert stocked.scan()["missing"] == 1
    assert stocked.moves() == []


def test_lessons_roles_and_group_ids_follow_a_renamed_folder(stocked):
    stocked.run("folder", stocked / "Loud", "--role", "taste")
    stocked.move(JAZZ, "Loud/jazz0.flac")
    stocked.scan()
    before = {group["name"]: group["id"] for group in stocked.json("tree")["children"]}
    stocked.move("Loud", "2024")
    stocked.move("Bar jazz", "Lounge")
    stocked.scan()
    assert stocked.moves() == [(["2024/jazz0.flac"], "Lounge", "2024")]
    after = {group["name"]: group["id"] for group in stocked.json("tree")["children"]}
    assert (after["2024"], after["Lounge"]) == (before["Loud"], before["Bar jazz"])


def test_forgetting_a_move_moves_no_file(stocked):
    stocked.move(JAZZ, "Loud/jazz0.flac")
    stocked.scan()
    stocked.run("forget", stocked.json("lessons")[0]["id"])
    assert stocked.moves() == []
    assert stocked.places()["Loud/jazz0.flac"][0] == "Loud"
    assert "not in force" in stocked.refusal("forget", 99)


def test_an_inbox_may_lie_outside_the_root(stocked):
    outside = stocked.add("../Downloads/new.flac", "jazz").resolve()
    stocked.run("folder", outside.parent, "--role", "inbox")
    assert str(outside) in [suggestion["path"] for suggestion in stocked.json("suggest")]
    assert stocked.places("folders")[str(outside)] == ("Downloads",)
    outside.rename(stocked / "Bar jazz/new.flac")
    stocked.scan()
    assert stocked.moves() == [(["Bar jazz/new.flac"], str(outside.parent), "Bar jazz")]
    assert "only be an inbox" in stocked.refusal("folder", outside.parent, "--role", "taste")


def test_a_first_scan_lists_in_batches_and_takes_no_crate_for_a_lesson(sandbox, monkeypatch):
    monkeypatch.setattr(scanner, "BATCH", 2)
    for n in range(3):
        sandbox.add(f"Albums/{n}.wav")
        sandbox.copy(f"Albums/{n}.wav", f"Crate/{n}.wav")
    assert (sandbox.scan()["analysed"], sandbox.moves()) == (6, [])


def test_a_transcoded_mirror_leaves_the_suggestions_for_its_originals(stocked):
    for name in ("inbox/jazz5", "Loud/rock0"):
        style, number = name.split("/")[1][:-1], name[-1]
        tags = {"title": f"{style.title()} {number}", "artist": f"{style} act {number}"}
        stocked.add(f"Phone/{name}.mp3", style, seed=zlib.crc32(f"{name}.flac".encode()), **tags)
    stocked.scan()
    assert len(stocked.json("duplicates")) == 2
    assert str(stocked / "inbox/jazz5.flac") in [s["path"] for s in stocked.json("suggest")]
    assert stocked.places()["Phone/Loud/rock0.mp3"][0] == "Loud"


def test_a_better_copy_that_arrives_in_the_inbox_is_no_move_out_of_its_folder(stocked):
    stocked.add("inbox/song.mp3", seed=1, seconds=8, title="Song", artist="Band")
    stocked.scan()
    stocked.move("inbox/song.mp3", "Loud/song.mp3")
    stocked.scan()
    (stocked / "Loud/song.mp3").unlink()
    stocked.add("inbox/song.flac", seed=1, seconds=8, title="Song", artist="Band")
    stocked.scan()
    assert stocked.moves() == [(["inbox/song.flac"], "inbox", "Loud")]


@pytest.mark.parametrize("copy", [shutil.copyfile, shutil.copy2])
def test_a_track_that_returns_much_later_teaches_only_in_a_taste_folder(stocked, monkeypatch, copy):
    monkeypatch.setattr(relinking, "COPY_WINDOW_S", 0)
    stocked.move("Loud/rock0.flac", "../0.flac")
    stocked.move("Loud/rock1.flac", "../1.flac")
    stocked.scan()
    copy(stocked.folder / "0.flac", stocked / "inbox/rock0.flac")
    copy(stocked.folder / "1.flac", stocked / "Bar jazz/rock1.flac")
    assert stocked.scan()["missing"] == 0
    assert stocked.moves() == [(["Bar jazz/rock1.flac"], "Loud", "Bar jazz")]


def test_a_move_keeps_its_origin_when_the_rest_of_the_artist_goes_elsewhere(stocked):
    add_album(stocked, "Trio/Blue Hours", tracks=1)
    add_album(stocked, "Trio/Red", album="Red", tracks=1)
    stocked.move("Trio/Blue Hours", "Loud/Blue Hours")
    stocked.scan()
    stocked.move("Trio", "Bar jazz/Trio")
    stocked.scan()
    assert [origin for _, origin, _ in stocked.moves()] == ["Trio/Blue Hours", "Trio/Red"]
