"""Reading tags in the many forms that rippers, shops and taggers write."""

import av
import mutagen
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from mutagen import apev2, id3

from tests.tagging import write_tagged_audio
from tunetree.audio.synthesis import synthesise, write_audio
from tunetree.audio.tags import tag_formats
from tunetree.audio.tags.names import MAX_TEXT
from tunetree.audio.tags.normalisation import Tags, read_tags

PIECE = synthesise("piano", 0, seconds=1)
LOSSLESS, LOSSY = ["wav", "flac", "aiff", "wv"], ["mp3", "ogg", "opus", "m4a", "wma"]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    """Return a function that reads the tags of a FLAC file with exactly the given comments."""
    write_audio(path := tmp_path_factory.mktemp("tags") / "a.flac", PIECE)

    def read(**comments):
        file = mutagen.File(path)
        file.clear()
        file.update(comments)
        file.save()
        return read_tags(path)

    return read


def add_id3(path, *frames, **options):
    tag = id3.ID3()
    for frame in frames:
        tag.add(frame)
    tag.save(path, **options)


@pytest.mark.parametrize("suffix", LOSSLESS + LOSSY)
def test_every_format_gives_the_same_tags_even_under_a_wrong_name(tmp_path, suffix):
    same = {
        "title": "Jóga",
        "album": "Homogenic",
        "disc": 2,
        "year": 1997,
        "lyrics": "la",
        "bpm": 92,
    }
    more = {"albumartist": "Björk", "comp": True, "track": 3, "initial_key": "Gbm", "genre": "Pop"}
    path = tmp_path / f"a.{suffix}"
    write_tagged_audio(path, PIECE, artist="A; B", composer="C", label="L", **same, **more)
    tags = read_tags(path.rename(tmp_path / ("b.FLAC" if suffix == "mp3" else "b.mp3")))
    assert tags == Tags(
        **same,
        artists=("A", "B"),
        album_artist="Björk",
        compilation=True,
        number=3,
        genres=("Pop",),
        personnel=("C", "L"),
        key="F# minor",
        duration=pytest.approx(1, abs=0.1),
        bitrate=tags.bitrate,
        lossless=suffix in LOSSLESS,
        # The WavPack encoder writes 8 bits unless it is told otherwise.
        decoded_bitrate=22050 * (8 if suffix == "wv" else 16) if suffix in LOSSLESS else None,
    )
    assert 30_000 < tags.bitrate < 360_000


def test_other_taggers_files_are_read_even_where_they_cannot_be_decoded(shared):
    for path in [*(shared / "formats").glob("full.*"), shared / "formats/oldape.ape"]:
        tags = read_tags(path)
        assert (tags.title, tags.artists, tags.album) == ("full", ("the artist",), "the album")
    assert read_tags(shared / "formats/mpeglayer3.wav").duration == pytest.approx(5, abs=0.1)
    assert read_tags(shared / "formats/full.alac.m4a").lossless


@pytest.mark.parametrize("suffix", ["wav", "aiff"])
@pytest.mark.parametrize("codec", ["FLOAT", "ULAW", "ALAW", "IMA_ADPCM"])
def test_a_compressed_wav_or_aiff_is_lossy(tmp_path, suffix, codec):
    soundfile.write(path := tmp_path / f"a.{suffix}", PIECE, 22050, codec)
    file = mutagen.File(path)
    file.add_tags()
    file.tags.add(id3.TIT2(text="Title"))
    file.tags.add(id3.TPE1(text="Artist"))
    file.save()
    tags = read_tags(path)
    assert (tags.lossless, tags.duration) == (codec == "FLOAT", pytest.approx(1, abs=0.1))


def test_a_hybrid_wavpack_file_is_lossless_only_beside_its_correction_file(tmp_path):
    write_audio(path := tmp_path / "a.wv", PIECE)
    content = bytearray(path.read_bytes())
    content[24] |= 0x08  # as `wavpack -b` sets it, which FFmpeg's encoder cannot
    path.write_bytes(content)
    assert not read_tags(path).lossless
    (tmp_path / "a.wvc").touch()
    assert read_tags(path).lossless


def test_a_wav_that_was_written_to_a_pipe_has_its_true_length(tmp_path):
    write_audio(path := tmp_path / "a.wav", PIECE)
    head, _, rest = path.read_bytes().partition(b"data")
    path.write_bytes(head + b"data\xff\xff\xff\xff" + rest[4:])
    assert read_tags(path).duration == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("comments", "artists"),
    [
        ({"artist": ["A", "B", "a"]}, ("A", "B")),
        ({"artist": " A ;B; "}, ("A", "B")),
        ({"artist": "A / B feat. C\0D"}, ("A", "B", "C", "D")),
        ({"artist": "AC/DC"}, ("AC/DC",)),
        ({"artist": "Simon & Garfunkel"}, ("Simon & Garfunkel",)),
        ({"artist": "Earth,  Wind & Fire"}, ("Earth, Wind & Fire",)),
        ({"artist": "Bjo\u0308rk"}, ("Björk",)),
        ({"artist": "A & B", "artists": ["A", "B"]}, ("A", "B")),
        ({"artist": "Corrected", "artists": ["X", "Y"]}, ("Corrected",)),
        ({"artist": "Unknown Artist"}, ()),
    ],
)
def test_artists_are_split_only_where_they_are_several(tagged, comments, artists):
    assert tagged(**comments).artists == artists


@pytest.mark.parametrize(
    "album",
    ["Wall CD2", "Wall (Disc 2)", "Wall [cd 02]", "Wall - Disk 2 of 2", "Wall, Disc Two",
     "Wall_CD2", "Wall (disc 2: Live)"],
)  # fmt: skip
def test_a_disc_in_the_albums_name_goes_to_the_disc(tagged, album):
    tags = tagged(album=album, discnumber="1/1")
    assert (tags.album, tags.disc) == ("Wall", 2)


@pytest.mark.parametrize("album", ["CD1", "Disco 2", "ABCD 2", "Vol. 2", "Compact Disc 2000"])
def test_an_album_that_only_resembles_a_disc_keeps_its_name(tagged, album):
    assert tagged(album=album).album == album


def test_track_numbers_sort_as_they_stand_on_the_sleeve(tagged):
    assert {tagged(tracknumber=text).number for text in ("3", "03/12", " 3 of 12", "1-03")} == {3}
    sides = [tagged(tracknumber=text).number for text in ("A", "A1", "a2", "A10", "B1", "C 1")]
    assert sides == sorted(set(sides))


@pytest.mark.parametrize(
    "date", ["1999", "1999-03-12T08:00:00Z", "12/03/1999", "March 1999", "19990312", "℗ 1999"]
)
def test_the_year_is_found_in_any_spelling_of_a_date(tagged, tmp_path, date):
    write_audio(path := tmp_path / "a.mp3", PIECE)
    add_id3(path, tag_formats.TDRC(text=date))
    assert tagged(date=date).year == read_tags(path).year == 1999


def test_what_means_unknown_is_no_value(tagged):
    tags = tagged(title="  ", date="0000", bpm="0", key="o", tracknumber="0", compilation="0")
    assert tags == tagged()


def test_various_artists_make_a_compilation_and_a_tempo_keeps_its_fraction(tagged):
    tags = tagged(albumartist="Various Artists", bpm="127,5")
    assert (tags.compilation, tags.bpm) == (True, 127.5)


@pytest.mark.parametrize("suffix", ["mp3", "aac", "flac"])
@pytest.mark.parametrize("version", [3, 4])
def test_id3_is_read_on_any_file_that_has_it(tmp_path, suffix, version):
    write_audio(path := tmp_path / f"a.{suffix}", PIECE)
    people = id3.TIPL(people=[["producer", "Eno"]])
    frames = id3.TPE1(text=["AC/DC", "B"]), id3.TCON(text="(17)"), id3.TRCK(text="B2"), people
    add_id3(path, *frames, v2_version=version, v23_sep=None)
    tags = read_tags(path)
    assert (tags.artists, tags.genres, tags.personnel) == (("AC/DC", "B"), ("Rock",), ("Eno",))
    assert (tags.number, tags.duration) == (202, pytest.approx(1, abs=0.1))


def test_an_mp3_with_only_id3v1_or_apev2_and_a_wav_with_only_riff_info_have_titles(tmp_path):
    old, ape, wav = (tmp_path / name for name in ("old.mp3", "ape.mp3", "a.wav"))
    write_audio(old, PIECE)
    ape.write_bytes(old.read_bytes())
    old.write_bytes(old.read_bytes() + b"TAGTitle".ljust(127, b"\0") + b"\xff")
    tag = apev2.APEv2()
    tag["Title"] = "Title"
    tag.save(ape)
    with soundfile.SoundFile(wav, "w", 22050, 1) as file:
        file.title = "Title"
        file.write(PIECE)
    assert [read_tags(path).title for path in (old, ape, wav)] == ["Title"] * 3


@pytest.mark.parametrize(("repeats", "error"), [(1, 0.02), (100, 0.05)])
def test_a_variable_bit_rate_without_a_header_has_the_right_duration(tmp_path, repeats, error):
    frames = []
    for rate, seconds in ((32_000, 7), (160_000, 1)):
        with av.open(part := tmp_path / "part.mp3", "w", options={"write_xing": "0"}) as container:
            stream = container.add_stream("libmp3lame", 22050, layout="mono", bit_rate=rate)
            frame = av.AudioFrame.from_ndarray(np.tile(PIECE, (1, seconds)), "flt", "mono")
            frame.sample_rate = 22050
            container.mux(stream.encode(frame) + stream.encode(None))
        frames.append(part.read_bytes() * repeats)
    (path := tmp_path / "a.mp3").write_bytes(b"".join(frames))
    assert read_tags(path).duration == pytest.approx(8.1 * repeats, rel=error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lyrics_come_from_the_lrc_beside_a_track_without_its_marks(tmp_path, encoding):
    write_audio(path := tmp_path / "a.flac", PIECE)
    text = "[ar:Someone]\r\n[00:01.50][01:10.00]Voilà <00:02.00>l’été\r\n\r\n[00:09]Again"
    path.with_suffix(".lrc").write_text(text, encoding)
    assert read_tags(path).lyrics == "Voilà l’été\nAgain"


def test_a_long_value_is_cut_and_an_absurd_tag_is_not_read(tagged, monkeypatch):
    assert tagged(title="x" * 100_000).title == "x" * MAX_TEXT
    monkeypatch.setattr(tag_formats, "MAX_TAG_BYTES", 50_000)
    assert tagged(title="x" * 100_000) == Tags()


def test_what_cannot_be_read_has_no_tags(tmp_path):
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "page.mp3").write_text("<html>Not found</html>" * 99)
    for name in ("empty.mp3", "page.mp3", "gone.mp3", "."):
        assert read_tags(tmp_path / name) == Tags()


@settings(derandomize=True, deadline=None)
@given(text=st.text() | st.text("cdisDISC two ²٣1(/)-;\0İ"))
def test_any_text_in_any_field_comes_out_printable(tagged, text):
    fields = [
        "title",
        "artist",
        "album",
        "date",
        "tracknumber",
        "discnumber",
        "bpm",
        "key",
        "lyrics",
        "genre",
    ]
    tags = tagged(**dict.fromkeys(fields, text) | {"album": f"A {text}"})
    for value in filter(None, (tags.title, tags.album, *tags.artists)):
        assert value == value.strip()
        assert min(value) >= " "


@pytest.mark.parametrize("suffix", [*LOSSLESS, *LOSSY])
def test_a_damaged_file_never_raises(tmp_path, suffix):
    write_tagged_audio(path := tmp_path / f"a.{suffix}", PIECE, title="Title", artist="Artist")
    original, random = np.fromfile(path, np.uint8), np.random.default_rng(0)
    titles = set()
    for _ in range(25):
        damaged = original.copy()
        damaged[random.integers(-300, 300, 4)] = random.integers(0, 256, 4)
        damaged[: random.choice([None, None, 200])].tofile(path)
        titles.add(read_tags(path).title)
    assert "Title" in titles
