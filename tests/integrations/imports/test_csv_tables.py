"""Lessons and similar artists, from CSV files as people really save them."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.imports.lesson_files import LessonRow, read_lessons
from tunetree.integrations.imports.similar_artists import SimilarArtists, read_similar_artists

CLEAN = 'artist,similar\nBjörk,"Earth, Wind & Fire"\nSeñor Coconut,AC/DC\n'
PAIRS = [("Björk", "Earth, Wind & Fire"), ("Señor Coconut", "AC/DC")]
SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "windows": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "semicolons": "sep=;\nArtist;Similar;\nBjörk;Earth, Wind & Fire;\n;;\n"
    "Señor Coconut;AC/DC".encode(),
    "tabs": " SIMILAR \tx\tartist\nEarth, Wind & Fire\t1\tBjo\u0308rk\n"
    "AC/DC\t\tSeñor Coconut".encode(),
    "title and notes": f"My artists, 2024\n\n{CLEAN}\n# the end\nartist,similar\n".encode(),
}


@pytest.mark.parametrize("saved_as", SAVED)
def test_however_a_file_was_saved_it_gives_the_same_rows(tmp_path, saved_as):
    (path := tmp_path / "a.csv").write_bytes(SAVED[saved_as])
    assert [(row.artist, row.similar) for row in read_similar_artists(path)] == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_first_accent_far_into_the_file_is_read_rightly(tmp_path, encoding):
    text = "artist,similar\n" + "Abba,Blur\n" * 9999 + "A,Múm"
    (path := tmp_path / "a.csv").write_text(text, encoding)
    assert read_similar_artists(path)[-1] == SimilarArtists(10_001, "A", "Múm")


def test_lessons_know_their_line_even_below_a_name_with_a_newline(tmp_path):
    (path := tmp_path / "a.csv").write_text('lesson,a,b,c\nApart,"x\ny",z\n\ncloser,x,y,z\n')
    assert read_lessons(path) == [
        LessonRow(2, "apart", ("x\ny", "z")),
        LessonRow(5, "closer", ("x", "y", "z")),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'no header .* "lesson,a,b"'),
        ("lesson,a,b\nnear,x,y", 'line 2: "near" is no lesson'),
        ("lesson,a,b\ncloser,x,y", "line 2: .* a, b and c"),
        ("lesson,a,b,c\napart,x,y,z", "line 2: .* c empty"),
        ("lesson,a,b\napart,x, the song,y", "line 2: it has more values"),
        ('lesson,a,b\napart,x,"y\napart,x,y\n', "line 2: a quotation mark"),
        ("lesson,a,b\n" + "x" * 70_000, "line 2: it has over 65,536 characters"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(IntegrationError, match=cause):
        read_lessons(path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "a.csv").open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(IntegrationError, match="limit of 32 MB"):
        read_lessons(path)


@settings(derandomize=True, deadline=None)
@given(st.binary() | st.text('ab,;"\n\r #é').map(str.encode))
def test_any_content_gives_whole_pairs_or_a_message(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "fuzz.csv").write_bytes(b"artist,similar\n" + content)
    with contextlib.suppress(IntegrationError):
        assert all(row.artist and row.similar for row in read_similar_artists(path))
