"""The sound hash, which must survive retagging and change with the sound."""

import shutil

import av
import mediafile
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mutagen import apev2, id3

from tunetree.audio.container import hashing
from tunetree.audio.container.hashing import sound_hash
from tunetree.audio.synthesis import synthesise, write_audio

TAGGABLE = ["wav", "flac", "mp3", "ogg", "opus", "m4a", "aiff", "wv", "wma"]
COVER = b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(200_000)
PIECE = synthesise("rock", 0, seconds=1.5)


@pytest.fixture(params=["whole", "sampled"])
def whole_or_sampled(request, monkeypatch):
    """Run a test twice, once with limits so small that short files are hashed in windows."""
    if request.param == "sampled":
        monkeypatch.setattr(hashing, "WHOLE_BYTES", 1000)
        monkeypatch.setattr(hashing, "_WINDOW_BYTES", 300)


def retag(path):
    media = mediafile.MediaFile(path)
    media.update({"title": "Another", "lyrics": "la " * 999, "images": [mediafile.Image(COVER)]})
    media.save()


@pytest.mark.usefixtures("whole_or_sampled")
@pytest.mark.parametrize("suffix", TAGGABLE)
def test_adding_and_removing_tags_and_cover_art_keeps_the_hash(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_audio(path, PIECE)
    before = sound_hash(path)
    retag(path)
    assert sound_hash(path) == before
    mediafile.MediaFile(path).delete()
    assert sound_hash(path) == before


def test_retagging_keeps_the_hash_of_other_encoders_files(tmp_path, shared):
    for sample in (shared / "formats").glob("empty.*"):
        path = shutil.copyfile(sample, tmp_path / sample.name)
        retag(path)
        assert sound_hash(path) == sound_hash(sample), sample.name


@pytest.mark.parametrize("suffix", ["mp3", "aac", "flac", "wv"])
def test_foreign_tags_stacked_at_either_end_keep_the_hash(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_audio(path, PIECE)
    before = sound_hash(path)
    ape, tag = apev2.APEv2(), id3.ID3()
    ape["Title"] = "Another"
    ape.save(path)
    path.write_bytes(path.read_bytes() + b"LYRICSBEGIN000011LYRICS200")
    tag.add(id3.TIT2(text="Another"))
    tag.save(path, v1=2)
    assert sound_hash(path) == before


@pytest.mark.parametrize("suffix", ["mp3", "flac", "m4a", "wav", "opus"])
def test_retagging_by_copying_the_stream_with_ffmpeg_keeps_the_hash(tmp_path, suffix):
    old, new = tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    write_audio(old, PIECE)
    with av.open(old) as original, av.open(new, "w") as copy:
        copy.metadata["title"] = "Another"
        stream = copy.add_stream_from_template(original.streams.audio[0])
        for packet in original.demux():
            if packet.size:
                packet.stream = stream
                copy.mux(packet)
    assert sound_hash(new) == sound_hash(old)


@pytest.mark.usefixtures("whole_or_sampled")
@pytest.mark.parametrize("suffix", [*TAGGABLE, "aac"])
def test_other_sound_has_another_hash_however_much_is_the_same(tmp_path, suffix):
    whole = np.concatenate([np.zeros(11025, np.float32), PIECE])
    edited = whole.copy()
    edited[24_000:28_000] *= -1
    hashes = set()
    for samples in (whole, edited, whole[:-5000]):
        write_audio(path := tmp_path / f"a.{suffix}", samples)
        hashes.add(sound_hash(path))
    path.write_bytes(path.read_bytes()[:-2000])
    assert len(hashes | {sound_hash(path)}) == 4


@pytest.mark.skipif(not hasattr(psutil.Process, "io_counters"), reason="no count of bytes read")
def test_little_of_a_long_file_is_read(tmp_path):
    write_audio(path := tmp_path / "a.flac", PIECE)
    with path.open("ab") as file:
        file.truncate(2 << 30)
    before = psutil.Process().io_counters().read_chars
    sound_hash(path)
    assert psutil.Process().io_counters().read_chars - before < 1_000_000


MAGICS = [b"", b"RIFF", b"FORM", b"FRM8", b"DSD ", b"fLaC", b"OggS", b"ID3", b"\0\0\0\x08ftyp"]
PIECES = [
    b"data",
    b"mdat",
    b"APETAGEX",
    b"TAG",
    b"3DI",
    b"\xff" * 8,
    b"\0" * 8,
    b"\0\0\0\1",
    b"Xing",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from([*MAGICS, bytes.fromhex("3026b2758e66cf11")]),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=12), max_size=24).map(b"".join),
)
def test_any_bytes_have_a_hash(tmp_path_factory, magic, rest):
    (path := tmp_path_factory.getbasetemp() / "fuzz.mp3").write_bytes(magic + rest)
    assert len(sound_hash(path)) == 16


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        sound_hash(tmp_path / "gone.mp3")
