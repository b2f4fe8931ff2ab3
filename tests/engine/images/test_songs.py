"""The songs of images, through scans, changes on disk, filing and the exchange with players."""

import shutil

import pytest

from tests.cue_support import TITLES, sheet_text, song_paths, song_samples, write_album, write_image
from tests.downloads import write_download
from tests.filing_support import listing
from tests.inline_children import run_children_inline
from tests.tagging import write_tagged_audio
from tunetree.audio.synthesis import write_flac_tags
from tunetree.engine.analysis import jobs
from tunetree.engine.scanning import sheet_changes

FOLDER = "inbox/Album"
SONGS = song_paths(f"{FOLDER}/Album.cue")
IMAGE, SHEET = f"{FOLDER}/Album.flac", f"{FOLDER}/Album.cue"


@pytest.fixture(autouse=True)
def _inline(monkeypatch):
    run_children_inline(monkeypatch)


def history(sandbox):
    """Return the id and the number of plays of each present track, in the order of their paths."""
    return [(t["id"], t["plays"]) for _, t in sorted(sandbox.tracks("-is:missing").items())]


@pytest.fixture
def album(sandbox):
    """A library of one image, whose second song has a play."""
    write_album(sandbox / FOLDER)
    sandbox.scan()
    sandbox.play(SONGS[1])
    return sandbox


def test_each_song_is_a_track_and_a_rescan_reads_nothing(album, monkeypatch):
    tracks = album.tracks()
    assert [(tracks[path]["title"], tracks[path]["duration"]) for path in SONGS] == [
        (title, 3) for title in TITLES
    ]
    assert album.json("show", album / SONGS[1])["plays"] == 1
    assert "track0001" in album.refusal("show", album / IMAGE)
    monkeypatch.setattr(jobs, "_probe", None)
    monkeypatch.setattr(sheet_changes, "open", None, raising=False)
    status = album.scan()
    assert (status["analysed"], status["missing"], status["analyses_run"]) == (3, 0, 3)


def test_a_sheet_in_unicode_is_preferred_to_its_twin_in_a_code_page(sandbox):
    titles = ("Война", "Стук", "Апрель")
    write_image(sandbox / IMAGE)
    for name, encoding in (("Album.cue", "cp1251"), ("Album.utf8.cue", "utf-8")):
        (sandbox / FOLDER / name).write_text(sheet_text(titles=titles), encoding)
    sandbox.scan()
    assert {track["title"] for track in sandbox.tracks().values()} == set(titles)


@pytest.mark.parametrize(("audio", "tracks"), [("Bonus.flac", 1), ("Concert.flac", 3)])
def test_the_sheet_of_a_film_divides_only_audio_of_the_same_name(sandbox, audio, tracks):
    write_album(sandbox / FOLDER, image=audio, named="Concert.mp4")
    write_download(sandbox / FOLDER / "Concert.mp4", seconds=1, frames=5)
    sandbox.scan()
    assert len(sandbox.tracks()) == tracks
    assert "not used" not in sandbox.run("status")


def rename(album):
    album.move(IMAGE, "inbox/Other/New.flac")
    album.move(SHEET, "inbox/Other/New.cue")


def retag(album):
    write_flac_tags(album / IMAGE, genre="Jazz", comment="x" * 20_000)


def edit_sheet(album):
    text = sheet_text(titles=("A", "B", "C")).replace("00:03:00", "00:04:40")
    (album / SHEET).write_text(text)


def break_and_edit_sheet(album):
    (album / SHEET).write_text("TRACK")
    album.scan()
    edit_sheet(album)


def reencode(album):
    (album / IMAGE).unlink()
    write_image(album / FOLDER / "Album.wv")


def reencode_slowly(album):
    write_image(album / FOLDER / "Album.wv")
    album.scan()
    (album / IMAGE).unlink()


def embed(album):
    write_flac_tags(album / IMAGE, cuesheet=sheet_text("CDImage.wav"))
    (album / SHEET).unlink()


def split(album):
    for n, title in enumerate(TITLES):
        write_tagged_audio(
            album / FOLDER / f"{n}.flac", song_samples(n), artist="Trio", title=title
        )
    (album / IMAGE).unlink()


def lose_and_find(path):
    def change(album):
        shutil.move(album / path, album.folder / "aside")
        assert album.scan()["missing"] == 3
        shutil.copyfile(album.folder / "aside", album / path)

    return change


@pytest.mark.parametrize(
    "change",
    [rename, retag, edit_sheet, break_and_edit_sheet, reencode, reencode_slowly, embed, split]
    + [lose_and_find(path) for path in (SHEET, IMAGE)],
)
def test_songs_keep_their_ids_and_plays(album, change):
    before = history(album)
    change(album)
    status = album.scan()
    assert (history(album), status["missing"], status["warnings"]) == (before, 0, [])


def test_a_song_that_leaves_the_sheet_is_missing_until_it_is_purged(album):
    before = history(album)
    text = sheet_text().splitlines()
    (album / SHEET).write_text("\n".join(text[:4] + text[7:]))
    assert album.scan()["missing"] == 1
    album.run("purge", "--yes")
    assert (history(album), album.scan()["missing"]) == (before[1:], 0)


@pytest.mark.parametrize("time", ["soon", "00:01:00", "09:00:00"])
def test_a_broken_sheet_is_reported_and_its_image_stays_one_track(sandbox, time):
    write_album(sandbox / FOLDER)
    (sandbox / SHEET).write_text(sheet_text().replace("00:06:00", time))
    (warning,) = sandbox.scan()["warnings"]
    assert ("Album.cue" in warning, list(sandbox.tracks())) == (True, [IMAGE])
    (sandbox / SHEET).write_text(sheet_text())
    assert (sandbox.scan()["warnings"], sorted(sandbox.tracks())) == ([], SONGS)


@pytest.mark.parametrize("from_backup", [False, True])
def test_the_songs_get_the_plays_and_lessons_of_their_whole_image(sandbox, from_backup):
    write_image(sandbox / IMAGE)
    sandbox.scan()
    sandbox.play(IMAGE)
    sandbox.run("teach", "place", sandbox / IMAGE, "Evenings")
    if from_backup:
        sandbox.run("backup", sandbox.folder / "saved")
        shutil.rmtree(sandbox.folder / "data")
    (sandbox / SHEET).write_text(sheet_text())
    sandbox.scan()
    if from_backup:
        assert sandbox.json("restore", sandbox.folder / "saved")["absent"] == 0
    (lesson,) = sandbox.json("lessons")
    assert list(map(sandbox.relative, lesson["tracks"])) == SONGS
    assert ([plays for _, plays in history(sandbox)], sandbox.status()["missing"]) == ([1] * 3, 0)


def test_a_backup_restores_the_plays_of_songs(album):
    album.run("backup", album.folder / "saved")
    shutil.rmtree(album.folder / "data")
    rename(album)
    album.scan()
    assert album.json("restore", album.folder / "saved")["absent"] == 0
    assert [plays for _, plays in history(album)] == [0, 1, 0]


@pytest.mark.parametrize("mode", ["move", "copy"])
@pytest.mark.parametrize(("folder", "argument"), [(FOLDER, FOLDER), ("inbox", "inbox/Album.cue")])
def test_an_image_is_filed_with_its_sheet_and_put_back(sandbox, mode, folder, argument):
    sandbox.configure(f'filing = "{mode}"')
    write_album(sandbox / folder, "CDImage.flac", "CDImage.wav")
    sandbox.scan()
    files, tracks = listing(sandbox), history(sandbox)
    assert "3 tracks" in sandbox.json("file", sandbox / argument, "--to", "Jazz")["message"]
    sandbox.scan()
    filed = [path for path in sandbox.ids() if path.startswith("Jazz/")]
    assert sorted(path.rpartition("Album.cue")[2] for path in filed) == song_paths("")
    assert "3 tracks" in sandbox.json("undo")["message"]
    assert (sandbox.scan()["missing"], listing(sandbox), history(sandbox)) == (0, files, tracks)


def test_a_sheet_over_two_files_moves_whole_and_goes_back_after_an_edit(sandbox):
    sandbox.configure('filing = "move"')
    for name in ("A", "B"):
        write_image(sandbox / f"inbox/{name}.flac")
    text = sheet_text("A.wav") + sheet_text("B.wav").split("\n", 3)[3]
    (sandbox / "inbox/Bóth.cue").write_text(text)
    sandbox.scan()
    before = sandbox.ids()
    assert "inbox/Bóth.cue/track0006" in before
    assert "placed 3" in sandbox.run("file", sandbox / "inbox/A.flac", "--to", "Jazz")
    assert "moved 6" in sandbox.run("file", sandbox / "inbox/Bóth.cue", "--to", "Jazz")
    (sandbox / "Jazz/Bóth.cue").write_text(text.replace("One", "First"))
    sandbox.run("undo")
    assert (sandbox.scan()["missing"], sandbox.ids()) == (0, before)


def test_a_song_and_its_copy_in_a_file_are_duplicates(album):
    write_tagged_audio(album / "inbox/two.mp3", song_samples(1))
    album.scan()
    assert "track0002" in album.run("duplicates")


def test_filing_one_song_places_it_and_moves_nothing(album):
    album.configure('filing = "move"')
    before = listing(album)
    album.run("file", album / SONGS[1], "--to", "Loud")
    assert (listing(album), album.places()[SONGS[1]][0]) == (before, "Loud")


def test_exports_name_songs_or_say_that_they_left_them_out(album):
    said = album.run("export", "m3u", "-o", album.folder / "lists")
    assert "only MPD can play the 3 songs of cue sheets" in said
    (playlist,) = (album.folder / "lists").rglob("*.m3u8")
    assert str(album / SONGS[1]) in playlist.read_text()
    own = playlist.rename(playlist.with_stem("Party"))
    assert album.json("import", "playlist", own)["matched"] == 3
    for format in ("links", "rekordbox"):
        result = album.json("export", format, "-o", album.folder / format)
        assert (result["tracks"], list(map(album.relative, result["left_out"]))) == (0, SONGS)
