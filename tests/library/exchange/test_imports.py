import json
import stat
import threading
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tunetree.library import open_library
from tunetree.library.browse import learning_reports
from tunetree.library.exchange import lastfm
from tunetree.library.exchange.players import record_play

DAY = 86_400
START = 1_700_000_000


def sources():
    with closing(open_library()) as library:
        return learning_reports.taste(library).sources


def test_plays_match_by_path_or_by_name_and_count_once(stocked):
    history = stocked.folder / "plays.csv"
    history.write_text(
        "time,path,artist,title\n"
        f"{START},Loud/rock0.flac,,\n"
        f"{START + 200},,ROCK ACT 0,Rock 0 (2009 Remaster)\n"
        f"{START + 400},,rock act 1,Rock 1\n"
        f"{START + 600},,Nobody,Nothing\n"
    )
    first = stocked.attempt("import", "plays", history)
    assert "3 of 4 rows matched; 3 new" in first.out
    assert "Nobody – Nothing (line 5)" in first.err
    assert stocked.json("import", "plays", history)["new"] == 0
    track = stocked.json("show", stocked / "Loud/rock0.flac")
    assert (track["plays"], track["last_played"]) == (2, "2023-11-14T22:16:40+00:00")
    history.write_text(f"time,path\n{START + DAY},Loud/rock0.flac\nyesterday,Loud/rock0.flac\n")
    assert "line 3" in stocked.refusal("import", "plays", history)
    assert stocked.json("show", track["id"])["plays"] == 2


def test_a_play_that_a_player_or_another_export_has_given_is_not_imported_again(stocked):
    def imported(*times):
        rows = "".join(f"{at},Loud/rock0.flac\n" for at in times)
        (stocked.folder / "plays.csv").write_text(f"time,path\n{rows}")
        return stocked.json("import", "plays", stocked.folder / "plays.csv")["new"]

    minute = START - START % 60
    with closing(open_library()) as library:
        record_play(library, stocked / "Loud/rock0.flac", minute + 30)
    assert imported(minute + 28, minute + 330, minute + 600) == 2
    assert imported(minute, minute + 300, minute + 645) == 0
    assert imported(minute + 345) == 1
    assert imported(minute + 324, minute + 352) == 0  # as a second service saw two of them begin


def test_a_playlist_may_start_at_the_music_folder(stocked):
    (playlist := stocked.folder / "from MPD.m3u").write_text("Loud/rock0.flac\ninbox/rock5.flac\n")
    assert stocked.json("import", "playlist", playlist)["new"] == 2


def test_an_exported_playlist_teaches_only_once_it_is_the_users(stocked):
    stocked.run("export", "m3u", "-o", stocked.folder / "out")
    exported = stocked.folder / "out/Loud.m3u8"
    assert "its own guesses" in stocked.refusal("import", "playlist", exported)
    renamed = exported.rename(stocked.folder / "Party.m3u8")
    assert stocked.json("import", "playlist", renamed)["new"] > 1


def test_each_source_is_named_and_can_be_switched_off(stocked):
    (stocked.folder / "set.m3u").write_text(
        "#EXTM3U\nMusic/Loud/rock0.flac\nMusic/inbox/rock5.flac\ngone.mp3\n"
    )
    (stocked.folder / "alike.csv").write_text("artist;similar\nRock act 0;rock act 6\n")
    imported = stocked.attempt("import", "playlist", stocked.folder / "set.m3u")
    assert "2 of 3 rows matched" in imported.out
    assert "gone.mp3 (line 4)" in imported.err
    assert [
        stocked.json("import", "artists", stocked.folder / "alike.csv")["new"] for _ in range(2)
    ] == [1, 0]
    assert {"playlists", "similar artists"} <= sources().keys()
    stocked.run("doctor")
    stocked.configure('sources_off = ["playlists"]')
    stocked.scan()
    assert {"playlists", "similar artists"} & sources().keys() == {"similar artists"}


def test_forgotten_tracks_are_like_what_is_played_now(stocked):
    rows = [f"{START},Bar jazz/jazz{n}.flac" for n in range(2)]
    rows += [f"{START + 400 * DAY + 200 * n},Bar jazz/jazz{n}.flac" for n in range(2, 5)]
    (stocked.folder / "plays.csv").write_text("\n".join(["time,path", *rows]))
    stocked.run("import", "plays", stocked.folder / "plays.csv")
    tracks = stocked.json("playlist", "--forgotten", "-n", 3, "--seed", 1)
    assert len(tracks) == 3
    assert not {track["title"] for track in tracks} & {"Jazz 2", "Jazz 3", "Jazz 4"}
    assert sum("Jazz" in track["title"] for track in tracks) >= 2
    assert all("like jazz act" in track["reason"] for track in tracks)


def test_a_narrowed_list_of_forgotten_tracks_counts_from_the_latest_play_of_all(stocked):
    stocked.play("Loud/rock0.flac", START)
    stocked.play("Bar jazz/jazz0.flac", START + 400 * DAY)
    stocked.run("rate", "Loud/rock0.flac", 5)
    tracks = stocked.json("playlist", "--forgotten", "--group", "Loud", "-n", 3, "--seed", 1)
    assert "Rock 0" in [track["title"] for track in tracks]


def test_lastfm_is_opt_in_cached_and_keeps_its_key_private(stocked, monkeypatch):
    class Service(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            reply = {"similarartists": {"artist": [{"name": "Famous"}]}, "toptags": {"tag": []}}
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    asked, key = [], "0123456789abcdef0123456789abcdef"
    monkeypatch.setattr(lastfm, "Client", partial(lastfm.Client, interval=0))
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        monkeypatch.setenv("TUNETREE_LASTFM_URL", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert "switched off" in stocked.refusal("lastfm", "fetch")
        lastfm.switch_on(key)
        for _ in range(2):
            stocked.run("lastfm", "fetch")
        server.shutdown()
    assert len(asked) == 2 * 21
    assert "last.fm" in sources()
    assert "Last.fm: https://www.last.fm" in stocked.run("evaluate")
    assert stat.S_IMODE(lastfm.key_path().stat().st_mode) == 0o600
    stocked.run("backup", stocked.folder / "backup")
    holders = [
        path
        for path in stocked.folder.rglob("*")
        if path.is_file() and key.encode() in path.read_bytes()
    ]
    assert holders == [lastfm.key_path()]


@pytest.mark.usefixtures("inline_children")
def test_files_in_an_old_code_page_are_read_by_the_setting_for_tags(sandbox):
    names = {"Кино": "cp1251", "Björk": "cp1252", "東京事変、": "shift_jis"}
    for name in names:
        sandbox.add(f"{name}.flac", artist=name)
    sandbox.scan()
    for name, encoding in names.items():
        sandbox.configure(f'legacy_encoding = "{encoding.replace("1252", "1251")}"')
        for kind, text in {
            "playlist": f"{sandbox / name}.flac",
            "plays": f"time,path\n{START},{name}.flac",
            "artists": f"artist,similar\n{name},{name}",
        }.items():
            (file := sandbox.folder / kind).write_text(text, encoding)
            assert sandbox.json("import", kind, file)["matched"] == 1
        assert len(sandbox.json("playlist", "--extend", sandbox.folder / "playlist")) == 2


def test_a_history_with_a_play_in_the_future_is_refused_whole(stocked):
    history = stocked.folder / "plays.csv"
    history.write_text("time,path\n2024-02-01,Loud/rock0.flac\n2094-02-01,Loud/rock1.flac\n")
    refusal = stocked.refusal("import", "plays", history)
    assert 'line 3: "2094-02-01" lies in the future' in refusal
    assert stocked.json("tracks", "plays:1..") == []


def test_a_playlist_from_windows_is_quoted_as_written_and_told_of_mappings(stocked):
    (playlist := stocked.folder / "a.m3u").write_text("D:\\Music\\Loud\\rock0.flac\n")
    remarks = stocked.attempt("import", "playlist", playlist).err
    assert "not in the library: D:\\Music\\Loud\\rock0.flac (line 1)" in remarks
    assert f"--map 'FOLDER={stocked.root}'" in remarks
