"""Playlists that we write, as real players read them, and playlists that others wrote."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.sandbox import wait_until
from tunetree.integrations import m3u
from tunetree.integrations.entries import Entry
from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.files import write_file
from tunetree.integrations.m3u import PathStyle, PlaylistFormatter, read_playlist

TITLE = "a\n/etc/added.mp3\r#&<%\u2028\udce9"


def write_playlist(path, entries, *, relative=False):
    write_file(path, PlaylistFormatter(PathStyle(relative)).playlist(entries, path.parent))


@pytest.fixture(params=["absolute", "relative", "relative from elsewhere"])
def playlist(request, tmp_path, odd_tracks):
    path = tmp_path / "music" / ("lists" if "elsewhere" in request.param else "") / "all.m3u8"
    path.parent.mkdir(exist_ok=True)
    entries = [Entry(str(track), TITLE, TITLE, duration=0.2) for track in odd_tracks]
    write_playlist(path, entries, relative="relative" in request.param)
    return path


def test_no_title_or_name_breaks_or_adds_an_entry(playlist, odd_tracks):
    assert len(playlist.read_text("utf-8").splitlines()) == 1 + 2 * len(odd_tracks)
    assert read_playlist(playlist) == odd_tracks


def test_mpv_plays_every_entry(playlist, odd_tracks, mpv_arguments):
    command = ["mpv", *mpv_arguments, "--ao-null-untimed", "--term-playing-msg=PLAYS", playlist]
    result = subprocess.run(command, capture_output=True, check=True, timeout=30)
    assert result.stdout.count(b"PLAYS") == len(odd_tracks)


def test_mpd_loads_and_plays_every_entry_that_it_can_name(playlist, odd_tracks, mpd):
    music = odd_tracks[0].parent
    mpd.start(music)
    mpd.client.load(str(playlist.relative_to(music)))
    # MPD 0.23 drops a name that begins with a space from any playlist, however it is spelt.
    loaded = [Path(name).name for name in mpd.queue() if not name.startswith(" ")]
    assert loaded == [track.name for track in odd_tracks[:-2] if not track.name.startswith(" ")]
    mpd.client.play()
    wait_until(lambda: mpd.client.status().get("song", "0") != "0")
    assert "error" not in mpd.client.status()


def test_relative_paths_work_from_a_folder_that_is_a_link(tmp_path, track):
    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "lists").symlink_to(tmp_path / "far/away")
    write_playlist(path := tmp_path / "lists/a.m3u8", [Entry(str(track("a.wav")))], relative=True)
    assert (path.parent / path.read_text().splitlines()[-1]).exists()


@pytest.mark.parametrize("name", ["absent/a.m3u8", "."])
def test_an_unwritable_target_gets_one_line_and_leaves_nothing(tmp_path, name):
    with pytest.raises(IntegrationError, match=r"Cannot write|is a folder"):
        write_playlist(tmp_path / name, [])
    assert not os.listdir(tmp_path)


def test_a_playlist_that_is_written_again_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a.m3u8").touch()
    path.chmod(0o640)
    write_playlist(path, [Entry("/a.wav")])
    assert (read_playlist(path), path.stat().st_mode & 0o777) == ([Path("/a.wav")], 0o640)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_other_players_spellings_find_the_same_file(tmp_path, track, encoding):
    song, number_one = track("Björk/It’s 1.wav"), track("#1 Crush.wav")
    lines = ["Björk\\It’s 1.wav", "#EXTINF:1,x", "", f" {song} ", song.as_uri(), f'"{song}"']
    lines += ["Bjo%CC%88rk/It%E2%80%99s%201.wav", "https://radio.invalid/a", "#1 Crush.wav", "gone"]
    (path := tmp_path / "music/a.m3u").write_bytes("\r\n".join(lines).encode(encoding))
    assert read_playlist(path) == [song] * 5 + [number_one, path.parent / "gone"]


def test_what_is_no_m3u_is_refused(tmp_path, track, monkeypatch):
    (pls := tmp_path / "a.pls").write_text("[playlist]\nFile1=a.mp3\n")
    for path, cause in ((pls, "another kind"), (track("a.wav"), "not text"), (tmp_path, "folder")):
        with pytest.raises(IntegrationError, match=cause):
            read_playlist(path)
    monkeypatch.setattr(m3u, "MAX_PLAYLIST_BYTES", 5)
    with pytest.raises(IntegrationError, match="larger than the limit"):
        read_playlist(pls)


NAMES = st.text(st.characters(exclude_characters="/\0", codec="utf-8"), max_size=8).map(str.encode)


@settings(derandomize=True, deadline=None)
@given(NAMES | st.binary(max_size=6).filter(lambda name: not {0, 47} & set(name)), st.booleans())
@example("\U00018cd6".encode(), False)  # valid UTF-8 that looks more like text in Windows-1252
def test_any_name_is_read_back(tmp_path_factory, name, relative):
    folder = tmp_path_factory.getbasetemp()
    (song := folder / os.fsdecode(name + b".mp3")).touch()
    write_playlist(folder / "fuzz.m3u8", [Entry(str(song))], relative=relative)
    assert read_playlist(folder / "fuzz.m3u8") == [song]
