"""Parsing cue sheets, finding their images, and decoding their songs."""

import numpy as np
import pytest

from tests.cue_support import sheet_text
from tunetree.audio.cue import SheetError, match_images, parse_sheet
from tunetree.audio.decoding import Span, decode_excerpts
from tunetree.audio.songs import songs_beside
from tunetree.audio.synthesis import write_audio
from tunetree.audio.tags import Tags
from tunetree.audio.text_encodings import decode_file


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_is_read_in_any_usual_encoding(encoding, newline):
    text = sheet_text(titles=("Café’s", 'Say "no"'))
    sheet = parse_sheet(decode_file(text.replace("\n", newline).encode(encoding)).text)
    assert [track.fields["title"] for track in sheet.tracks] == ["Café’s", 'Say "no"']


def test_the_legacy_encoding_applies_only_to_a_sheet_that_is_not_unicode():
    assert {decode_file("Кино".encode(e), "cp1251").text for e in ("cp1251", "utf-8")} == {"Кино"}


def read_titles(titles, written_in, setting):
    """Return each song's title, and whether it counts as garbled."""
    songs = songs_beside(Tags(), sheet_text(titles=titles).encode(written_in), 0, setting)
    return [(song.tags.title, song.tags.garbled) for song in songs]


@pytest.mark.parametrize("setting", [None, "cp1251", "shift_jis", "gbk"])
def test_a_western_sheet_stays_western_whatever_the_setting(setting):
    titles = ("Vénus", "It’s Björk", "À la claire fontaine", "Größe – “Été”")
    assert read_titles(titles, "cp1252", setting) == [(title, False) for title in titles]


@pytest.mark.parametrize(
    ("written_in", "setting", "titles"),
    [
        ("cp1251", "cp1251", ("Война", "Я", "Intro")),
        ("cp932", "shift_jis", ("誓い①", "表", "Intro")),
    ],
)
def test_a_sheet_in_another_alphabet_is_garbled_until_the_setting_decodes_it(
    written_in, setting, titles
):
    assert [garbled for _, garbled in read_titles(titles, written_in, None)] == [True, True, False]
    assert read_titles(titles, written_in, setting) == [(title, False) for title in titles]


@pytest.mark.parametrize(
    ("encoding", "stems"), [("cp1251", ("Сказка", "Звезда")), ("cp932", ("初恋の表紙", "誓い"))]
)
def test_images_in_one_folder_are_told_apart_by_names_in_a_code_page(encoding, stems):
    sheets = {
        f"{n}.cue": parse_sheet(decode_file(sheet_text(f"{stem}.wav").encode(encoding)).text)
        for n, stem in enumerate(stems)
    }
    matched = match_images(sheets, [f"{stem}.flac" for stem in stems])
    assert [matched[f"{stem}.flac"].sheet for stem in stems] == list(sheets)


def test_pregaps_end_the_song_before_and_data_tracks_are_skipped():
    sheet = parse_sheet("""
        FILE data.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00
        FILE "a.wav" WAVE\nTRACK 02 AUDIO\nINDEX 00 00:00:00\nINDEX 01 00:02:00
        TRACK 03 AUDIO\nINDEX 00 00:58:00\nINDEX 01 01:00:15
        TRACK 04 AUDIO\nINDEX 00 02:00:00\nFILE "b.wav" WAVE\nINDEX 01 00:00:00
        TRACK 05 MODE2/2352\nINDEX 01 100:00:00
    """)
    assert [(t.position, sheet.files[t.file], t.start, t.end) for t in sheet.tracks] == [
        (1, "a.wav", 2, 60.2),
        (2, "a.wav", 60.2, None),
        (3, "b.wav", 0, 6000),
    ]


def test_a_sheet_with_a_file_for_each_song_divides_nothing():
    text = "".join(f"FILE {n}.wav WAVE\nTRACK {n} AUDIO\nINDEX 01 00:00:00\n" for n in (1, 2))
    assert not parse_sheet(text).divides


@pytest.mark.parametrize("text", ["", "\0\1", "TRACK 01 AUDIO", "INDEX 01 00:00:00", "TRACK x"])
def test_a_broken_sheet_is_refused(text):
    with pytest.raises(SheetError):
        parse_sheet(text)


@pytest.mark.parametrize(
    ("named", "files", "image"),
    [
        ("a.wav", ["a.flac", "a.wav"], "a.wav"),
        ("C:\\Rips\\CDImage.wav", ["cdimage.ape", "x.mp3"], "cdimage.ape"),
        ("CDImage.wav", ["Album.flac", "x.mp3"], "Album.flac"),
        ("CDImage.wav", ["x.flac"], "x.flac"),
        ("Êèíî.wav", ["Кино.flac", "x.mp3"], "Кино.flac"),
        ("CDImage.wav", ["1.flac", "2.flac", "3.flac"], None),
    ],
)
def test_an_image_is_found_under_another_name(named, files, image):
    matched = match_images({"Album.cue": parse_sheet(sheet_text(named))}, files)
    assert next(iter(matched), None) == image


@pytest.mark.parametrize("suffix", [".flac", ".wv", ".wav"])
def test_a_song_decodes_to_the_samples_of_its_own_file(tmp_path, suffix):
    rate = 22050
    # The rising loudness makes the bit rate uneven, so that an estimated position is wrong.
    noise = np.random.default_rng(0).uniform(-1, 1, 60 * rate) * np.geomspace(0.01, 0.9, 60 * rate)
    write_audio(tmp_path / f"image{suffix}", noise)
    write_audio(tmp_path / f"song{suffix}", noise[round(31.2 * rate) : 40 * rate])
    song = decode_excerpts(tmp_path / f"image{suffix}", Span(31.2, 40))
    assert song.duration == pytest.approx(8.8)
    assert np.array_equal(song.samples, decode_excerpts(tmp_path / f"song{suffix}").samples)
