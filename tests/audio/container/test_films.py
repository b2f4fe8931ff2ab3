"""Audio and films in the containers that hold either."""

import numpy as np
import pytest
from mutagen.mp4 import MP4, MP4Cover

from tests.downloads import DASH, retag_by_remuxing, write_download
from tunetree.audio.container import is_music, sound_hash
from tunetree.audio.synthesis import synthesise, write_audio
from tunetree.audio.tags import read_tags

each_container = pytest.mark.parametrize("suffix", ["webm", "mp4", "mka"])


@each_container
def test_a_moving_picture_makes_a_film_and_a_single_picture_does_not(tmp_path, suffix):
    paths = [write_download(tmp_path / f"{n}.{suffix}", seconds=1, frames=n) for n in (0, 1, 5)]
    assert list(map(is_music, paths)) == [True, True, False]


def test_fragmented_files_and_cover_atoms_are_understood(tmp_path):
    song = write_download(tmp_path / "song.mp4", options=DASH)
    assert not is_music(write_download(tmp_path / "film.mp4", frames=5, options=DASH))
    assert read_tags(song).duration == pytest.approx(3, abs=0.1)
    covered = MP4(song)
    covered["covr"] = [MP4Cover(b"\xff\xd8" + bytes(999))]
    covered.save()
    assert is_music(song)


def test_an_mp3_is_music_under_a_films_name_and_half_a_download_is_not(tmp_path):
    write_audio(song := tmp_path / "song.mp3", synthesise("piano", 0, seconds=1))
    assert is_music(song.rename(tmp_path / "song.mp4"))
    film = write_download(tmp_path / "film.mp4", frames=5)
    film.write_bytes(film.read_bytes()[:2000])
    assert not is_music(film)


@each_container
def test_tags_are_read_and_changing_them_keeps_the_hash(tmp_path, suffix):
    path = write_download(tmp_path / f"a.{suffix}", seconds=7)
    before = sound_hash(path)
    named = {"title": "Jóga", "artist": "Björk", "album": "Homogenic", "album_artist": "Björk"}
    retag_by_remuxing(path, **named, track="2/10", date="19970922", description="la " * 999)
    tags = read_tags(path)
    assert (tags.title, tags.artists, tags.album) == ("Jóga", ("Björk",), "Homogenic")
    assert (tags.album_artist, tags.number, tags.year) == ("Björk", 2, 1997)
    assert (tags.duration, tags.lossless) == (pytest.approx(7, abs=0.1), suffix == "mka")
    assert sound_hash(path) == before
    assert sound_hash(write_download(path, seconds=7, seed=1)) != before


def element(hex_id, *parts):
    content = b"".join(parts)
    return bytes.fromhex(hex_id) + (0x4000 | len(content)).to_bytes(2) + content


def matroska_tag(level, *pairs):
    values = (element("67c8", element("45a3", name), element("4487", text)) for name, text in pairs)
    return element("7373", element("63c0", element("68ca", bytes([level]))), *values)


def test_matroskas_tags_for_the_album_are_told_from_those_for_the_song(tmp_path):
    path = write_download(tmp_path / "a.mka")
    before, data = sound_hash(path), bytearray(path.read_bytes())
    song = (b"TITLE", b"Regiment"), (b"ARTIST", b"Eno"), (b"ARTIST", b"Byrne")
    album = (b"TITLE", b"Ghosts"), (b"ARTIST", b"Eno"), (b"DATE_RELEASED", b"1981")
    data += element("1254c367", matroska_tag(30, *song), matroska_tag(50, *album))
    size = data.index(bytes.fromhex("18538067")) + 4  # The segment's size takes eight bytes.
    data[size + 1 : size + 8] = (len(data) - size - 8).to_bytes(7)
    path.write_bytes(data)
    tags = read_tags(path)
    assert (tags.title, tags.artists, tags.year) == ("Regiment", ("Eno", "Byrne"), 1981)
    assert (tags.album, tags.album_artist, sound_hash(path)) == ("Ghosts", "Eno", before)


@each_container
def test_damaged_headers_never_raise(tmp_path, suffix):
    path = write_download(tmp_path / f"a.{suffix}", seconds=1, frames=1)
    original, random = np.fromfile(path, np.uint8), np.random.default_rng(0)
    verdicts = set()
    for _ in range(150):
        damaged = original.copy()
        damaged[random.integers(-900, 600, 12)] = random.choice([0, 1, 0x80, 0xFF], 12)
        damaged.tofile(path)
        verdicts.add((is_music(path), len(sound_hash(path))))
    assert (True, 16) in verdicts
