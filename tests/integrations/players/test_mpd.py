"""The queue and the plays of a real MPD."""

import os
import shutil
import threading
import time

import pytest

from tests.sandbox import wait_until
from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.players import (
    MusicFolder,
    QueueOptions,
    enqueue_in_mpd,
    follow_mpd_plays,
    update_mpd_folders,
)
from tunetree.integrations.players.mpd import Address, find_address
from tunetree.integrations.players.mpd_updates import covering_folders


@pytest.fixture(params=["the root", "above", "below", "linked"])
def layout(request, tmp_path, track):
    """Return a track, its root, MPD's music folder, and the name by which MPD knows the track."""
    song, root = track("Jazz/Album/01.wav", 2), tmp_path / "music"
    for same_name in ("01.wav", "Album/01.wav", "Jazz/01.wav"):
        os.utime(track(same_name), (1e9, 1e9))
    if request.param == "linked":
        (tmp_path / "mpd").mkdir()
        (tmp_path / "mpd/NAS").symlink_to(root)
        return song, root, tmp_path / "mpd", "NAS/Jazz/Album/01.wav"
    folder = {"the root": root, "above": tmp_path, "below": root / "Jazz"}[request.param]
    return song, root, folder, str(song.relative_to(folder))


@pytest.fixture
def start_following(mpd):
    plays, stop, threads = [], threading.Event(), []

    def start(root):
        options = {"root": root, "stop": stop}
        threads.append(
            threading.Thread(
                target=follow_mpd_plays, args=[lambda *play: plays.append(play)], kwargs=options
            )
        )
        threads[0].start()
        return plays

    yield start
    stop.set()
    threads[0].join()


def test_a_track_is_queued_reported_and_updated_wherever_mpds_folder_is(
    mpd, layout, start_following
):
    song, root, folder, name = layout
    mpd.start(folder)
    plays = start_following(root)
    assert enqueue_in_mpd([song], root=root) == 1
    assert enqueue_in_mpd([song, song], root=root) == 2
    assert mpd.queue() == [name] * 3
    mpd.client.play()
    path, began = wait_until(lambda: plays)[0]
    assert (path, began) == (song, pytest.approx(time.time(), abs=60))

    moved = song.parent.with_name("New") / "Album" / song.name
    os.renames(shutil.copyfile(song, song.with_name("copy")), moved)
    update_mpd_folders([moved.parent, root.parent.parent], MusicFolder(root, None), [moved, song])
    wait_until(lambda: mpd.client.find("file", name.replace("Album", "New/Album")))


def test_many_changed_folders_become_few_updates():
    albums = [f"Jazz/{artist}/{album}" for artist in "ab" for album in range(20)]
    names = [*albums, "inbox", "inbox/new", "Odd/a\nb/c"]
    assert covering_folders(names) == ["Jazz/a", "Jazz/b", "Odd", "inbox"]
    assert covering_folders(map(str, range(40))) == [""]


def test_tracks_replace_the_queue_or_come_next_and_play(mpd, track):
    def enqueue(names, **options):
        enqueue_in_mpd([songs[n] for n in names], root=root, options=QueueOptions(**options))
        return "".join(name[0] for name in mpd.queue())

    def playing():
        return mpd.client.status()["state"] == "play" and mpd.client.currentsong()["file"][0]

    songs = {name: track(f"{name}.wav", 60) for name in "abcd"}
    mpd.start(root := songs["a"].parent, 'max_playlist_length "6"')
    songs["x"] = root / "unknown.wav"
    assert (enqueue("ab"), enqueue("c", next=True), playing()) == ("ab", "cab", False)
    mpd.client.play(1)
    assert (enqueue("dxc", next=True), playing()) == ("cadcb", "a")
    assert (enqueue("b", next=True, play=True), playing()) == ("cabdcb", "b")
    assert (enqueue("xdc", replace=True), playing()) == ("dc", "d")
    with pytest.raises(IntegrationError, match="does not know"):
        enqueue("x", replace=True)
    assert (mpd.queue(), playing()) == (["d.wav", "c.wav"], "d")
    assert (enqueue("cccc", replace=True), playing()) == ("cccc", "c")
    mpd.client.random(1)
    enqueue("ab", next=True)
    for name in "ab":
        mpd.client.next()
        assert playing() == name


def test_following_plays_waits_for_mpd_and_survives_its_restart(mpd, track, start_following):
    songs = [track("a.wav", 2), track("b.wav", 2)]
    plays = start_following(songs[0].parent)
    for song in songs:
        mpd.start(song.parent)
        mpd.client.add(song.name)
        mpd.client.repeat(1)
        mpd.client.play()
        wait_until(lambda song=song: song in dict(plays))
        mpd.stop()


def test_names_that_mpd_cannot_hold_are_left_out_and_add_nothing(mpd, odd_tracks):
    mpd.start(root := odd_tracks[0].parent)
    assert enqueue_in_mpd(odd_tracks, root=root, music_folder=root) == len(odd_tracks) - 2
    assert mpd.queue() == [path.name for path in odd_tracks[:-2]]


def test_a_track_outside_mpds_folder_needs_the_local_socket(mpd, track, monkeypatch):
    inside, outside = track("in/a.wav"), track("out/b.wav")
    mpd.start(inside.parent)
    with pytest.raises(IntegrationError, match=r"does not know .*b\.wav"):
        enqueue_in_mpd([outside], root=outside.parent)
    monkeypatch.setenv("MPD_HOST", mpd.socket)
    assert enqueue_in_mpd([outside], root=outside.parent) == 1


def test_the_password_is_sent_and_never_shown(mpd, track, monkeypatch):
    song = track("a.wav")
    mpd.start(song.parent, 'password "secret@read,add,control,admin"')
    for host in ("127.0.0.1", "hunter2@127.0.0.1"):
        monkeypatch.setenv("MPD_HOST", host)
        with pytest.raises(IntegrationError, match="Set MPD_HOST to password@host") as error:
            enqueue_in_mpd([song], root=song.parent)
        assert "hunter2" not in str(error.value)
    stop = threading.Event()
    (give_up := threading.Timer(5, stop.set)).start()
    with pytest.raises(IntegrationError, match="Set MPD_HOST to password@host"):
        follow_mpd_plays(print, root=song.parent, stop=stop)
    give_up.cancel()
    monkeypatch.setenv("MPD_HOST", f"secret@{mpd.socket}")
    assert enqueue_in_mpd([song], root=song.parent) == 1


def test_an_absent_mpd_gets_one_line(mpd, tmp_path, monkeypatch):
    monkeypatch.setenv("MPD_HOST", mpd.socket)
    with pytest.raises(IntegrationError, match=r"^Cannot reach MPD at .*socket: .*Start it"):
        enqueue_in_mpd([tmp_path / "a.mp3"], root=tmp_path)


def test_the_environment_is_read_as_mpc_reads_it():
    assert find_address({"MPD_HOST": "@mpd"}) == Address("@mpd", 6600)
    assert find_address({"MPD_HOST": "word@@mpd"}) == Address("@mpd", 6600, "word")
    assert find_address({"MPD_PORT": "6601"}) == Address("localhost", 6601)
    with pytest.raises(IntegrationError, match="MPD_PORT is many"):
        find_address({"MPD_PORT": "many"})
