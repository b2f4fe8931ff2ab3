"""Saved playlists follow their tracks until the user edits them."""

import shutil

JAZZ = "inbox/jazz5.flac"


def save(sandbox, name, *options):
    sandbox.run("playlist", "--query", "inbox jazz", "-o", sandbox.folder / name, *options)
    return sandbox.folder / name


def paths(playlist):
    return {line for line in playlist.read_text().splitlines() if not line.startswith("#")}


def test_playlists_follow_a_filing_its_undoing_and_a_move(stocked, inline_children):
    plain, edited, stopped, away = (save(stocked, f"{name}.m3u8") for name in "abcd")
    relative = save(stocked, "Music/inbox/e.m3u8", "--relative")
    mapped = save(stocked, "f.m3u8", "--map", "~/Music=D:\\Music")
    longer = stocked.folder / "g.m3u8"
    stocked.run("playlist", "--extend", plain, "-n", 1, "-o", longer)
    stocked.run("playlist", "--extend", mapped, "-n", 1, "-o", mapped, "--map", "~/Music=D:\\Music")
    original = plain.read_text()
    edited.write_text(original + "# mine\n")
    stocked.run("export", "stop", stopped)
    unplugged = away.rename(stocked.folder / "away")

    stocked.run("file", stocked / JAZZ, "--to", "Bar jazz")
    assert plain.read_text() == original.replace(JAZZ, "Bar jazz/jazz5.flac")
    assert paths(plain) < paths(longer)
    assert paths(relative) == {"../Bar jazz/jazz5.flac", "jazz6.flac"}
    assert "D:\\Music\\Bar jazz\\jazz5.flac" in paths(mapped)
    assert len(paths(mapped)) == 3
    assert (edited.read_text(), stopped.read_text()) == (original + "# mine\n", original)
    assert not away.exists()
    unplugged.rename(away)
    stocked.scan()
    assert str(stocked / "Bar jazz/jazz5.flac") in paths(away)

    stocked.run("undo")
    assert plain.read_text() == original
    stocked.move("inbox", "New")
    stocked.scan()
    assert plain.read_text() == original.replace("/inbox/", "/New/")
    stocked.run("scan", stocked.root.rename(stocked.folder / "Tunes"))
    assert str(stocked.folder / "Tunes/New/jazz5.flac") in paths(plain)
    assert "D:\\Music\\New\\jazz5.flac" in paths(mapped)


def test_a_playlist_follows_a_copy_that_is_kept_and_outlives_a_restore(stocked, inline_children):
    playlist = save(stocked, "a.m3u8")
    stocked.copy(JAZZ, "inbox/copy.flac")
    stocked.scan()
    stocked.run("duplicates", "--keep", stocked / "inbox/copy.flac", "--yes")
    assert str(stocked / "inbox/copy.flac") in paths(playlist)
    stocked.run("backup", stocked.folder / "backup")
    shutil.rmtree(stocked.folder / "data/tunetree/libraries")
    stocked.move("inbox", "New")
    stocked.scan()
    stocked.run("restore", stocked.folder / "backup")
    assert paths(playlist) == {str(stocked / "New/copy.flac"), str(stocked / "New/jazz6.flac")}


def test_extending_a_playlist_keeps_what_is_not_in_the_library(stocked, inline_children):
    lines = ["#EXTM3U", "#PLAYLIST:Mine", "#EXTINF:-1,Radio", "https://radio.invalid/a", "# so far"]
    lines += ["#EXTINF:5,Elsewhere", "D:\\Else\\a.mp3", "#EXTINF:3,My own title"]
    (playlist := stocked.folder / "a.m3u").write_text("\r\n".join([*lines, f"Music/{JAZZ}"]))
    stocked.run("playlist", "--extend", playlist, "-n", 1, "-o", playlist)
    *kept, _, added = playlist.read_text().splitlines()
    assert kept == [*lines, str(stocked / JAZZ)]
    stocked.move(JAZZ, "a.flac")
    stocked.move(added, "b.flac")
    stocked.scan()
    *kept, _, added = playlist.read_text().splitlines()
    assert (kept, added) == ([*lines, str(stocked / "a.flac")], str(stocked / "b.flac"))


def test_paths_that_start_at_a_music_folder_are_read_back(stocked, inline_children):
    for folder, mapping in (("Music", ()), ("Music/inbox", ("--map", "~/Music/inbox="))):
        playlist = save(stocked, "a.m3u8", "--map", f"~/{folder}=")
        if mapping:
            assert stocked.json("import", "playlist", playlist, *mapping)["matched"] == 2
        stocked.run("playlist", "--extend", playlist, "--query", "inbox", "-o", playlist, *mapping)
        assert ("jazz5.flac" if mapping else str(stocked / JAZZ)) in paths(playlist)


def test_a_restore_to_a_copy_of_the_music_takes_no_playlist_from_the_original(
    stocked, inline_children
):
    outside, inside = save(stocked, "a.m3u8"), save(stocked, "Music/b.m3u8")
    original, copy = paths(outside), stocked.folder / "Copy"
    stocked.run("backup", stocked.folder / "backup")
    shutil.copytree(stocked / "inbox", copy / "inbox", ignore=shutil.ignore_patterns("[hr]*"))
    shutil.copy(inside, copy)
    stocked.run("restore", stocked.folder / "backup", "--library", copy)
    in_copy = {path.replace(str(stocked.root), str(copy)) for path in original}
    assert (paths(outside), paths(copy / "b.m3u8")) == (original, in_copy)
    shutil.rmtree(stocked.root)
    stocked.run("scan", copy)
    assert paths(outside) == in_copy
