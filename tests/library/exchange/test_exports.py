"""The options of `tunetree export`, and the exports that are kept current."""

import os
import shutil
import signal
import threading
import time
import xml.etree.ElementTree as ET
from contextlib import closing

import pytest

from tests.cue_support import song_paths, write_album
from tests.sandbox import wait_until
from tunetree.integrations.players import mpd_database, mpd_playlists
from tunetree.library import TunetreeError, open_library
from tunetree.library.browse import saved_searches
from tunetree.library.exchange import export_lock, exports, kept_exports

pytestmark = pytest.mark.usefixtures("inline_children")
LOUD = [f"Loud/rock{n}.flac" for n in range(5)]


@pytest.fixture
def library(stocked):
    with closing(open_library()) as opened:
        yield opened


def exported(folder):
    """Return the paths that each playlist in a folder lists."""
    return {
        str(file.relative_to(folder).with_suffix("")): file.read_text().splitlines()[3::2]
        for file in folder.rglob("*.m3u8")
    }


def refresh(library):
    """Do what the daemon does, which must have been due."""
    assert kept_exports.any_outdated(library)
    kept_exports.refresh(library.state_dirs)
    assert not kept_exports.any_outdated(library)


def test_options_shape_an_export(stocked, library):
    def sizes(*options):
        stocked.run("export", "m3u", "-o", stocked.folder / "out", *options)
        return {name: len(paths) for name, paths in exported(stocked.folder / "out").items()}

    saved_searches.save(library, "Firsts", "title:0")
    filed = "--query", "is:filed house"
    assert sizes(*filed) == {"Dance": 5, "Dance/House": 5, "Firsts": 1}
    assert sizes(*filed, "--flat", "--no-searches") == {"Dance": 5, "Dance - House": 5}
    assert sizes(*filed, "--depth", 1) == {"Dance": 5, "Firsts": 1}
    assert sizes(*filed, "--group", "Dance/House") == {"House": 5}
    assert sizes("--group", "firsts") == {"Firsts": 3}
    assert sizes("--group", "firsts", "--suffix", "m3u") == {}
    assert (stocked.folder / "out/Firsts.m3u").exists()


def test_what_cannot_work_is_refused_before_anything_is_written(stocked):
    (stocked.folder / "empty").mkdir()
    for cause, format, *options in [
        ("no group `Polka`", "m3u", "--group", "Polka"),
        ("no track matches", "m3u", "--query", "polka"),
        ("FROM=TO", "m3u", "--map", "/music"),
        ("single quotes", "m3u", "--map", "~/Music=D:Music"),
        ("local one first", "m3u", "--map", "D:\\Music=~/Music"),
        ("no track lies below", "m3u", "--map", "~/empty=/music"),
        ("drop --relative", "m3u", "--map", "~/Music=/music", "--relative"),
        ("whole paths", "rekordbox", "--map", "~/Music=Music"),
        ("whole Unix paths", "links", "--map", "~/Music=D:\\Music"),
    ]:
        assert cause in stocked.refusal("export", format, "-o", stocked.folder / "out", *options)
    assert not (stocked.folder / "out").exists()


def test_a_name_that_several_groups_have_is_told_from_an_unknown_one(stocked):
    stocked.run("teach", "place", "inbox/house5.flac", "Dance/Late")
    stocked.run("teach", "place", "inbox/rock5.flac", "Loud/Late")
    out = stocked.folder / "out"
    assert "several groups" in stocked.refusal("export", "m3u", "-o", out, "--group", "Late")


def test_a_mapping_may_name_the_root_by_a_link_and_what_it_misses_is_counted(stocked):
    (stocked.folder / "link").symlink_to(stocked.root)
    out = stocked.folder / "out"
    assert stocked.json("export", "m3u", "-o", out, "--map", "~/link/Loud=E:")["unmapped"] == 16
    assert "E:\\rock0.flac" in exported(out)["Loud"]


def test_rekordbox_gets_estimated_tempos_and_keys_only_on_request(sandbox):
    sandbox.add("a.flac", "house", title="tagged", bpm=99, initial_key="8A")
    sandbox.add("b.flac", "house", seconds=8, title="bare")
    sandbox.scan()

    def written(*options):
        sandbox.run("export", "rekordbox", "-o", sandbox.folder / "a.xml", *options)
        tracks = ET.parse(sandbox.folder / "a.xml").findall("COLLECTION/TRACK")
        return {t.get("Name"): (t.get("AverageBpm"), t.get("Tonality")) for t in tracks}

    assert written() == {"tagged": ("99.00", "Am"), "bare": (None, None)}
    estimated = written("--estimates")
    assert (estimated["tagged"], all(estimated["bare"])) == (("99.00", "Am"), True)


def test_kept_exports_follow_a_renamed_group_and_a_changed_search(stocked, library):
    group, search = stocked.folder / "group", stocked.folder / "search"
    saved_searches.save(library, "Heard", "plays:1 OR rating:5")
    stocked.run("export", "m3u", "-o", group, "--group", "Loud", "--map", "~/Music=", "--keep")
    stocked.run("export", "m3u", "-o", search, "--group", "Heard", "--map", "~/Music=", "--keep")
    assert (exported(search), kept_exports.any_outdated(library)) == ({"Heard": []}, False)
    stocked.run("teach", "rename", "Loud", "Noise")
    stocked.play(LOUD[0])
    refresh(library)
    assert (exported(group)["Noise"][:5], exported(search)) == (LOUD, {"Heard": LOUD[:1]})
    stocked.run("rate", stocked / LOUD[1], 5)
    refresh(library)
    assert exported(search) == {"Heard": LOUD[:2]}
    saved_searches.rename(library, "Heard", "Played")
    refresh(library)
    assert list(exported(search)) == ["Played"]
    saved_searches.remove(library, "Played")
    with pytest.raises(TunetreeError, match="`Heard` is gone"):
        kept_exports.refresh(library.state_dirs)
    assert list(exported(search)) == ["Played"]


def test_a_kept_export_follows_a_saved_search_that_its_query_names(stocked, library):
    out, query = stocked.folder / "out", ("--query", "group:Wanted", "--map", "~/Music=")
    saved_searches.save(library, "Wanted", "title:0")
    stocked.run("export", "m3u", "-o", out, "--group", "Loud", *query, "--keep")
    saved_searches.save(library, "Wanted", "title:1")
    refresh(library)
    assert exported(out) == {"Loud": LOUD[1:2]}


def test_a_folder_has_one_kept_export_however_its_path_is_spelled(stocked, monkeypatch):
    def kept():
        return [export["target"] for export in stocked.json("export", "list")]

    out, link = stocked.folder / "out", stocked.folder / "link"
    link.symlink_to(out)
    monkeypatch.chdir(stocked.root)
    stocked.run("export", "m3u", "-o", "../out", "--keep")
    assert kept() == [str(out)]
    stocked.run("export", "m3u", "-o", link, "--flat", "--keep")
    assert kept() == [str(link)]
    stocked.run("export", "stop", "../out")
    assert kept() == []


def test_a_kept_export_takes_the_options_of_a_later_export_to_its_target(stocked):
    stocked.run("export", "m3u", "-o", stocked.folder / "out", "--keep")
    stocked.run("export", "m3u", "-o", stocked.folder / "out", "--depth", 1)
    assert [export["options"]["depth"] for export in stocked.json("export", "list")] == [1]


def test_the_status_warns_of_an_export_that_keeps_failing(stocked, library, monkeypatch):
    monkeypatch.setattr(exports, "RETRY_PAUSES_S", (0,))
    stocked.run("export", "m3u", "-o", out := stocked.folder / "disk/out", "--keep")
    shutil.rmtree(out.parent)
    out.parent.touch()
    stocked.run("searches", "save", "Rock", "rock")
    for _ in range(3):
        assert stocked.status()["warnings"] == []
        with pytest.raises(TunetreeError):
            kept_exports.refresh(library.state_dirs)
    assert f"the export to {out} is out of date" in stocked.status()["warnings"][0]
    out.parent.unlink()
    refresh(library)
    assert stocked.status()["warnings"] == []


def test_nothing_is_exported_while_another_process_is_exporting(stocked, library, monkeypatch):
    monkeypatch.setattr(export_lock, "_PATIENCE_S", 0)
    with library.state_dirs.export_lock.attempt():
        assert "still running" in stocked.refusal("export", "m3u", "-o", stocked.folder / "out")
    assert not (stocked.folder / "out").exists()


def start(mpd, music_folder):
    (mpd.folder / "playlists").mkdir(exist_ok=True)
    mpd.start(music_folder, f'playlist_directory "{mpd.folder}/playlists"')


def stored(mpd):
    names = (playlist["playlist"] for playlist in mpd.client.listplaylists())
    return {name: mpd.client.listplaylist(name) for name in names}


def test_mpd_gets_the_groups_and_the_users_playlists_are_never_touched(stocked, mpd, monkeypatch):
    monkeypatch.setattr(mpd_database, "SONGS_PER_ANSWER", 6)
    monkeypatch.setattr(mpd_playlists, "_SONGS_PER_COMMAND_LIST", 2)
    start(mpd, stocked.folder)
    loud = [f"Music/{path}" for path in LOUD]
    mpd.client.playlistadd("Loud", loud[0])
    assert stocked.json("export", "mpd", "--query", "is:filed")["tracks"] == 15
    assert stored(mpd).keys() == {"Loud", "Loud (tunetree)", "Bar jazz", "Dance", "Dance - House"}
    assert (stored(mpd)["Loud"], stored(mpd)["Loud (tunetree)"]) == (loud[:1], loud)
    mpd.client.playlistdelete("Bar jazz", 0)
    stocked.run("export", "mpd", "--view", "mood")
    monkeypatch.setenv("MPD_HOST", mpd.socket)
    stocked.run("export", "mpd", "--query", "is:filed rock")
    assert {name for name in stored(mpd) if "mood" not in name} == {
        "Loud", "Loud (tunetree)", "Bar jazz"
    }  # fmt: skip
    stocked.run("export", "mpd", "--remove")
    assert {name: len(songs) for name, songs in stored(mpd).items()} == {"Loud": 1, "Bar jazz": 4}


def test_an_export_waits_for_an_mpd_that_is_slow_to_answer(stocked, mpd, monkeypatch):
    def after_a_stall(client, *arguments):
        mpd.process.send_signal(signal.SIGSTOP)
        threading.Timer(1.2, mpd.process.send_signal, [signal.SIGCONT]).start()
        return mpd_database.song_names(client, *arguments)

    start(mpd, stocked.root)
    monkeypatch.setattr("tunetree.integrations.players.mpd._TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(mpd_playlists, "song_names", after_a_stall)
    stocked.run("export", "mpd", "--query", "is:filed")
    assert stored(mpd)["Loud"] == LOUD


def test_an_edit_to_a_playlist_that_is_too_long_to_read_back_is_kept(stocked, mpd, monkeypatch):
    monkeypatch.setattr(mpd_playlists, "SONGS_PER_ANSWER", 3)
    start(mpd, stocked.root)
    stocked.run("export", "mpd", "--group", "Loud")
    stocked.run("export", "mpd", "--group", "Loud", "--query", "is:filed")
    assert stored(mpd) == {"Loud": LOUD}
    mpd.client.playlistmove("Loud", 0, 1)
    # MPD's times are whole seconds, and nobody edits within the second of the export.
    os.utime(mpd.folder / "playlists/Loud.m3u", (time.time() + 2,) * 2)
    edited = stored(mpd)
    for _ in range(2):
        stocked.run("export", "mpd", "--group", "Loud", "--query", "is:filed")
        assert stored(mpd) == edited | {"Loud (tunetree)": LOUD}
    stocked.run("export", "mpd", "--remove")
    assert stored(mpd) == edited


def test_a_kept_export_to_mpd_waits_for_it_to_know_new_songs(stocked, library, mpd, monkeypatch):
    start(mpd, stocked.root)
    write_album(stocked / "Loud")
    stocked.scan()
    result = stocked.json("export", "mpd", "--view", "folders", "--group", "Loud", "--keep")
    songs = song_paths("Loud/Album.cue")
    assert list(map(stocked.relative, result["unknown"])) == songs
    mpd.client.update()
    wait_until(lambda: "updating_db" not in mpd.client.status())
    assert not kept_exports.any_outdated(library)
    later = time.time() + 20
    monkeypatch.setattr(time, "time", lambda: later)
    refresh(library)
    assert stored(mpd) == {"folders - Loud": LOUD + songs}
    stocked.run("export", "stop", "mpd")
    assert stocked.json("export", "list") == []


def test_an_mpd_without_a_playlist_folder_gets_one_line(stocked, mpd):
    mpd.start(stocked.root)
    assert "Set playlist_directory" in stocked.refusal("export", "mpd")


def test_removing_from_mpd_stops_a_kept_export_that_has_no_playlist_yet(stocked, mpd):
    start(mpd, stocked.root)
    stocked.run("export", "mpd", "--query", "polka", "--keep")
    stocked.run("export", "mpd", "--remove")
    assert stocked.json("export", "list") == []


def test_a_group_has_one_kept_export_to_mpd_however_it_is_named(stocked, mpd):
    start(mpd, stocked.root)
    stocked.run("export", "mpd", "--group", "Loud", "--keep")
    stocked.run("export", "mpd", "--group", "loud/", "--query", "title:1")
    assert [kept["options"]["query"] for kept in stocked.json("export", "list")] == ["title:1"]
    assert stored(mpd) == {"Loud": LOUD[1:2]}


def test_a_removal_that_cannot_reach_mpd_leaves_the_export_kept(stocked, mpd):
    start(mpd, stocked.root)
    stocked.run("export", "mpd", "--group", "Loud", "--keep")
    mpd.stop()
    assert "Cannot reach MPD" in stocked.refusal("export", "mpd", "--remove")
    assert len(stocked.json("export", "list")) == 1


def test_the_list_of_exports_says_what_has_become_of_a_group(stocked):
    assert "no export is kept" in stocked.run("export", "list")
    stocked.run("searches", "save", "Quick", "bpm:126..")
    for group in ("Loud", "Quick"):
        stocked.run("export", "m3u", "-o", stocked.folder / group, "--group", group, "--keep")
    stocked.move("Loud", "Noisy")
    stocked.scan()
    stocked.run("searches", "rename", "Quick", "Fast")
    assert [kept["group"] for kept in stocked.json("export", "list")] == ["Noisy", "Fast"]
    stocked.run("searches", "remove", "Fast")
    _, renamed, gone = stocked.run("export", "list").splitlines()
    assert renamed.split()[2:4] == ["Noisy", "kept"]
    assert "Quick  its group is gone" in gone


@pytest.mark.parametrize(("old", "new"), [("inbox", "Loud/inbox"), ("Dance/House", "House")])
def test_a_move_that_mpd_has_not_seen_costs_no_other_song_its_place(stocked, mpd, old, new):
    start(mpd, stocked.root)
    stocked.move(old, new)
    stocked.scan()
    moved = {path for path in stocked.tracks() if path.startswith(f"{new}/")}
    unknown = stocked.json("export", "mpd", "--view", "folders")["unknown"]
    assert set(map(stocked.relative, unknown)) == moved
    assert set().union(*stored(mpd).values()) == stocked.tracks().keys() - moved


def test_a_playlist_that_two_exports_wrote_in_turn_is_not_left_behind(stocked, mpd):
    start(mpd, stocked.root)
    stocked.run("export", "mpd", "--group", "Loud")
    stocked.run("export", "mpd", "--query", "title:1")
    stocked.run("export", "mpd", "--query", "is:filed jazz")
    stocked.run("export", "mpd", "--remove")
    assert stored(mpd) == {}
