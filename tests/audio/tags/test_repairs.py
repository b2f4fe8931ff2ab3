"""Garbled text, joined names and ratings, as each tagger writes them."""

import subprocess
import sys

import mutagen
import pytest
from mutagen import id3

from tunetree.audio.synthesis import synthesise, write_audio
from tunetree.audio.tags import read_tags

PIECE = synthesise("piano", 0, seconds=0.3)
IDS = [f"{n:08}-0000-0000-0000-000000000000" for n in (1, 2)]
LATIN = [
    "Björk", "Motörhead", "Ágætis byrjun", "Þú", "Það er óþægilegt", "Hääyö", "ÅÄÖ", "À", "Coração",
    "«Été»", "¡¿Qué?!", "½ Ã la", "Œuvre", "“I’m” rock’n’roll…", "AÇÃO", "Größe", "É o Tchan",
    "« À »", "……",
]  # fmt: skip


@pytest.fixture
def mp3(tmp_path):
    """Return a function that gives an MP3 an ID3v2.3 tag, whose values are joined by slashes."""
    write_audio(path := tmp_path / "a.mp3", PIECE)

    def write(*frames):
        tag = id3.ID3()
        for frame in frames:
            tag.add(frame)
        tag.update_to_v23()
        tag.save(path, v2_version=3)
        return path

    return write


def in_latin1(frame, text, encoding):
    return frame(encoding=id3.Encoding.LATIN1, text=text.encode(encoding).decode("latin-1"))


def commented(path, **comments):
    write_audio(path, PIECE)
    file = mutagen.File(path)
    file.update(comments)
    file.save()
    return read_tags(path)


@pytest.mark.parametrize("setting", [None, "cp1251", "shift_jis"])
def test_latin_1_and_utf_8_are_right_whatever_the_setting(mp3, setting):
    foreign = ["Кино", "Я", "東京事変", "Dvořák", "Voilà", "Björk", "Sigur Rós", "Don’t"]
    frames = [
        *((text, in_latin1(id3.TIT2, text, "cp1252")) for text in LATIN),
        *((text, in_latin1(id3.TIT2, text, "utf-8")) for text in foreign),
        *((text, id3.TIT2(encoding=1, text=text)) for text in [*LATIN, *foreign]),
        ("Björk", id3.TIT2(encoding=1, text="BjÃ¶rk")),
    ]
    read = [read_tags(mp3(frame), setting) for _, frame in frames]
    assert [(tags.title, tags.garbled) for tags in read] == [(text, False) for text, _ in frames]


@pytest.mark.parametrize(
    ("encoding", "artist", "titles"),
    [
        ("cp1251", "Кино", ["Группа крови", "Я", "Её", "Дёма", "Би-2", "Мы (Live)", "Її", "№ 1"]),
        ("cp1251", "ДДТ", ["Что такое осень", "Rain"]),
        ("shift_jis", "椎名林檎", ["さくら", "アイドル", "愛", "表", "Love の Song", "ｱｲﾄﾞﾙ"]),
        ("shift_jis", "Perfume", ["ポリリズム", "東京"]),
        ("gbk", "王菲", ["红豆"]),
    ],
)
def test_another_alphabet_is_garbled_until_the_setting_decodes_it(mp3, encoding, artist, titles):
    for title in titles:
        path = mp3(in_latin1(id3.TPE1, artist, encoding), in_latin1(id3.TIT2, title, encoding))
        tags = read_tags(path, encoding)
        assert (tags.artists, tags.title, tags.garbled) == ((artist,), title, False)
        assert read_tags(path).garbled, title


def test_each_frame_of_a_file_may_have_another_encoding(mp3):
    artist, album = in_latin1(id3.TPE1, "Björk", "latin-1"), in_latin1(id3.TALB, "Jóga", "utf-8")
    tags = read_tags(mp3(artist, album, in_latin1(id3.TIT2, "Песня", "cp1251")), "cp1251")
    assert (tags.artists, tags.album, tags.title) == (("Björk",), "Jóga", "Песня")
    assert read_tags(mp3(in_latin1(id3.TIT2, "Dvořák", "cp1250")), "cp1250").title == "Dvořák"


def test_a_short_word_is_decoded_without_help_from_other_frames(mp3):
    assert read_tags(mp3(in_latin1(id3.TIT2, "Мы (Live)", "cp1251")), "cp1251").title == "Мы (Live)"


def test_id3v1_and_the_info_list_of_a_wav_are_decoded_too(tmp_path):
    for path in (old := tmp_path / "a.mp3", wav := tmp_path / "a.wav"):
        write_audio(path, PIECE)
    title = "Кукушка".encode("cp1251")
    old.write_bytes(old.read_bytes() + (b"TAG" + title).ljust(127, b"\0") + b"\xff")
    body = wav.read_bytes()[8:] + b"LIST\x14\0\0\0INFOINAM\x08\0\0\0" + title + b"\0"
    wav.write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    assert [read_tags(path, "cp1251").title for path in (old, wav)] == ["Кукушка"] * 2


def test_utf_8_that_was_cut_inside_a_letter_loses_only_that_letter(mp3):
    cut = "Наутилус Помпилиус".encode()[:30].decode("latin-1")
    assert read_tags(mp3(id3.TIT2(encoding=0, text=cut))).title == "Наутилус Помпил"


def test_tags_that_need_no_mending_do_not_import_ftfy(mp3):
    path = mp3(in_latin1(id3.TPE1, "Björk", "latin-1"), id3.TIT2(encoding=1, text="Кино"))
    script = f"""import pathlib, sys, tunetree.audio.tags as tags
print(len(tags.read_tags(pathlib.Path({str(path)!r})).title), "ftfy" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-Pc", script], text=True) == "4 False\n"


@pytest.mark.parametrize(
    ("credit", "listed", "ids", "artists"),
    [
        ("AC/DC", ["AC/DC"], IDS[:1], ("AC/DC",)),
        ("AC/DC", ["AC/DC"], [], ("AC/DC",)),
        ("AC/DC", [], [], ("AC/DC",)),
        ("Eno & Byrne", ["Eno", "Byrne"], [], ("Eno", "Byrne")),
        ("AC/DC feat. Axl Rose", ["AC/DC", "Axl Rose"], IDS, ("AC/DC", "Axl Rose")),
        ("Axl Rose & AC/DC", ["Axl Rose", "AC/DC"], [], ("Axl Rose", "AC/DC")),
        ("Eno/Byrne", ["Eno", "Byrne"], IDS, ("Eno", "Byrne")),
        ("Eno/Byrne", ["Eno; Byrne"], [], ("Eno", "Byrne")),
        ("Corrected", ["Eno", "Byrne"], IDS, ("Corrected",)),
    ],
)
def test_picards_slashes_are_told_from_those_in_names(mp3, credit, listed, ids, artists):
    lists = id3.TXXX(desc="ARTISTS", text=listed), id3.TXXX(desc="MusicBrainz Artist Id", text=ids)
    assert read_tags(mp3(id3.TPE1(text=credit), *(f for f in lists if f.text))).artists == artists


def test_personnel_lose_their_roles_and_are_split_where_they_were_joined(mp3, tmp_path):
    performers = ["Ron Carter (double bass)", "Airto (drums / bells (small)); Sunn O))) [drone]"]
    tags = commented(tmp_path / "a.flac", performer=performers, label="Warp (UK)")
    assert tags.personnel == ("Warp (UK)", "Ron Carter", "Airto", "Sunn O)))")
    frames = id3.TCOM(text=["Lennon", "McCartney"]), id3.TPE4(text="AC/DC")
    assert read_tags(mp3(*frames)).personnel == ("Lennon", "McCartney", "AC/DC")


def test_every_album_artist_is_kept_and_one_name_lists_the_album(mp3, tmp_path):
    both, path = ("Eno", "Byrne"), tmp_path / "a.flac"
    read = [
        commented(path, albumartist=list(both)),
        read_tags(mp3(id3.TPE2(text=list(both)), id3.TXXX(desc="ARTISTS", text="Eno;Byrne"))),
        commented(path, albumartist="Eno & Byrne", albumartists=list(both)),
        read_tags(mp3(id3.TPE2(text="AC/DC"), id3.TPE1(text="AC/DC"))),
    ]
    expected = [("Eno", both), ("Eno", both), ("Eno & Byrne", both), ("AC/DC", ())]
    assert [(tags.album_artist, tags.album_artists) for tags in read] == expected


@pytest.mark.parametrize(
    ("values", "stars"),
    [
        ((0, 1, 64, 128, 196, 255), [None, 1, 2, 3, 4, 5]),
        ((51, 102, 153, 204), [1, 2, 3, 4]),
        ((13, 54, 118, 186, 242), [0.5, 1.5, 2.5, 3.5, 4.5]),
    ],
    ids=["Windows", "Picard", "MusicBee"],
)
def test_popm_gives_the_stars_that_its_writer_showed(mp3, values, stars):
    unrated = id3.POPM(email="plays@example.org", rating=0, count=7)
    paths = (mp3(id3.POPM(email="a", rating=value), unrated) for value in values)
    assert [read_tags(path).rating for path in paths] == stars


@pytest.mark.parametrize(
    ("suffix", "name", "value", "stars"),
    [
        ("flac", "FMPS_RATING", "0.7", 3.5),
        ("flac", "FMPS_RATING", "1", 5),
        ("flac", "FMPS_RATING", "0.0", 0),
        ("flac", "FMPS_RATING", "-1", None),
        ("flac", "RATING", "1", 1),
        ("flac", "RATING", "0", None),
        ("flac", "RATING", "nan", None),
        ("ogg", "RATING", "80", 4),
        ("opus", "RATING:user@example.org", "1.0", 5),
        ("wma", "WM/SharedUserRating", 75, 4),
        ("m4a", "rate", ["60"], 3),
        ("m4a", "----:com.apple.iTunes:FMPS_Rating", [b"0.4"], 2),
    ],
)
def test_each_tags_scale_gives_stars(tmp_path, suffix, name, value, stars):
    assert commented(tmp_path / f"a.{suffix}", **{name: value}).rating == stars
