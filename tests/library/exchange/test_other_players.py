import shutil
import socket
import xml.etree.ElementTree as ET

import pytest

from tunetree.conventions.musical_keys import compatible
from tunetree.engine.disk.walk import Walker
from tunetree.integrations.m3u import read_playlist

pytestmark = pytest.mark.usefixtures("inline_children")
JAZZ, ROCK = "inbox/jazz5.flac", "inbox/rock5.flac"


def playlist(sandbox, *arguments):
    sandbox.run("playlist", *arguments, "-o", sandbox.folder / "list.m3u8")
    return [sandbox.relative(str(path)) for path in read_playlist(sandbox.folder / "list.m3u8")]


def test_playlists_of_each_kind(stocked):
    like = playlist(
        stocked, "--like", stocked / JAZZ, stocked / "inbox/jazz6.flac", "-n", 4, "--relative"
    )
    assert [path.startswith("Bar jazz") for path in like] == [True] * 4
    extended = playlist(stocked, "--extend", stocked.folder / "list.m3u8", "-n", 2)
    assert (extended[:4], len(set(extended))) == (like, 6)
    journey = playlist(stocked, "--path", stocked / JAZZ, stocked / ROCK, "-n", 6)
    assert (journey[0], journey[-1], len(set(journey))) == (JAZZ, ROCK, 6)
    assert {"rock" in path for path in playlist(stocked, "--group", "Loud")} == {True}
    assert len(playlist(stocked, "--query", "house", "--minutes", 0.17)) == 3
    assert "is no playlist" in stocked.refusal("playlist", "-o", stocked / JAZZ)
    assert "only M3U" in stocked.refusal("playlist", "-o", stocked.folder / "a.xspf")
    assert "no analysed track fits" in stocked.refusal("playlist", "--query", "nothing")
    assert "--unlike" in stocked.attempt("playlist", "--forgotten", "--unlike", ROCK).err


def test_a_dj_set_keeps_to_its_tempos_and_to_keys_that_mix(sandbox):
    for n, (bpm, key) in enumerate(
        [(120, "8A"), (122, "9A"), (124, "9B"), (123, "2B"), (90, "8A"), (61, "7A")]
    ):
        sandbox.add(f"{n}.flac", "house", bpm=bpm, initial_key=key)
    sandbox.scan()
    tracks = sandbox.json("playlist", "--dj", "--bpm", "118..128")
    assert sorted(track["bpm"] for track in tracks) == [120, 122, 124]
    assert all(compatible(a["key"], b["key"]) for a, b in zip(tracks, tracks[1:], strict=False))  # noqa: RUF007

    tracks = sandbox.json("playlist", "--shape", "rise", "--like", sandbox / "5.flac", "-n", 2)
    assert [track["bpm"] for track in tracks] == [61, 120]
    assert tracks[1]["transition"] == {"tempo_factor": 2, "tempo_change": -0.0164}
    opening = sandbox.folder / "set.m3u8"
    printed = sandbox.run("playlist", "--dj", "--like", sandbox / "5.flac", "-n", 2, "-o", opening)
    assert "double tempo -2%" in printed
    more = sandbox.json("playlist", "--dj", "--extend", opening, "-n", 2)
    assert [track["bpm"] for track in more] == [122, 124]
    limits = ("--minutes", 60), ("-n", 9), ("--minutes", 0.12), ("-n", 2, "--minutes", 60)
    said = [sandbox.attempt("playlist", "--dj", *limit).err for limit in limits]
    assert ["ends early" in remark for remark in said] == [True, True, False, False]


def test_every_export_holds_every_track(stocked):
    everything = sorted(stocked / path for path in stocked.ids())
    stocked.run("export", "links", "-o", stocked / "Links")
    stocked.run("export", "m3u", "--view", "mood", "-o", stocked.folder / "lists")
    stocked.run("export", "--view", "artist", "rekordbox", "-o", stocked.folder / "crates.xml")
    assert sorted(link.resolve() for link in (stocked / "Links").rglob("*.flac")) == everything
    assert {
        path for file in (stocked.folder / "lists").rglob("*.m3u8") for path in read_playlist(file)
    } == set(everything)
    assert len(ET.parse(stocked.folder / "crates.xml").findall("COLLECTION/TRACK")) == len(
        everything
    )
    assert stocked.scan()["tracks"] == len(everything)
    assert "holds the library" in stocked.refusal("export", "links", "-o", stocked.root)
    stocked.refusal("export", "links", "-o", stocked / "Loud")


def test_an_absent_mpd_gets_one_line(stocked, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MPD_HOST", "127.0.0.1")
        monkeypatch.setenv("MPD_PORT", str(unused.getsockname()[1]))
        assert "Cannot reach MPD" in stocked.refusal("mpd", "--group", "Loud")


def test_duplicates_are_found_across_codecs_with_the_best_copy_first(sandbox):
    for name in ("a.mp3", "b.flac"):
        sandbox.add(name, "rock", seed=1, seconds=10)
    sandbox.add("other.flac", "rock", seed=2, seconds=10)
    sandbox.scan()
    assert sandbox.json("duplicates") == [[str(sandbox / "b.flac"), str(sandbox / "a.mp3")]]
    assert len(playlist(sandbox)) == 2


@pytest.mark.parametrize("format", ["m3u", "links"])
def test_an_export_hides_no_music_that_is_put_in_its_folder(stocked, format):
    folders = [stocked / name for name in ("Downloads", "Waiting", "Workout", "Shared")]
    folders.append(stocked.folder / "Outside")
    for folder in folders:
        folder.mkdir()
    for folder, role in ((folders[1], "inbox"), (folders[4], "inbox"), (folders[2], "taste")):
        stocked.run("folder", folder, "--role", role)
    before = set(stocked.ids())
    for folder in folders:
        stocked.run("export", format, "-o", folder)
    added = {shutil.copyfile(stocked / JAZZ, folder / "new.flac") for folder in folders}
    added.add(stocked.copy(JAZZ, "Shared/Dance/new.flac"))
    stocked.scan()
    assert set(stocked.ids()) - before == {stocked.relative(str(path)) for path in added}
    stocked.run("file", stocked / ROCK, "--to", "Workout")
    stocked.run("export", format, "--view", "mood", "-o", stocked / "Shared")
    assert all(path.is_file() and not path.is_symlink() for path in added)
    assert (stocked / "Workout/rock5.flac").is_file()


def test_an_event_for_an_exported_link_finds_no_track(stocked):
    stocked.run("export", "links", "-o", stocked / "Links")
    stocked.copy(JAZZ, "Links/Loud/new.flac")
    paths = [stocked.relative(str(path)) for path in (stocked / "Links").rglob("*.flac")]
    assert list(Walker(str(stocked.root), (), (), ()).walk_paths(paths).files) == [
        "Links/Loud/new.flac"
    ]
