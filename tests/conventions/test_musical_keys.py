"""Key spellings and the Camelot wheel."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunetree.conventions.musical_keys import KEYS, camelot, compatible, parse_key

SPELLINGS = {
    "F# minor": ["Gbm", "F#m", "11A", "11a", "4m", "F♯ min", "g♭ Minor", "F sharp minor", "F#:min"],
    "A# major": ["Bb Major", "Bb", "bb", "A#maj", "6B", "06B", "11d", "B-flat major", "BbM"],
    "B minor": ["Bm", "bm", " B  minor ", "10A - Bm", "Bm/10A", "Cbm"],
    "C major": ["C", "8B", "1d", "B#"],
    None: ["", "o", "13A", "0B", "H", "Dance", "120"],
}


@pytest.mark.parametrize("key", SPELLINGS)
def test_every_spelling_of_a_key_gives_one_name(key):
    assert {parse_key(text) for text in SPELLINGS[key]} == {key}


def test_camelot_and_names_translate_both_ways():
    assert [camelot(key) for key in ("A minor", "B major", "E major")] == ["8A", "1B", "12B"]
    assert all(parse_key(camelot(key)) == parse_key(key) == key for key in KEYS)


def test_a_key_mixes_with_itself_its_relative_and_its_fifths():
    mixing = {key for key in KEYS if compatible("E major", key)}
    assert mixing == {"E major", "C# minor", "A major", "B major"}


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("ABGabdm#♭012 -/", max_size=5))
def test_any_text_is_a_key_or_none(text):
    assert parse_key(text) in (*KEYS, None)
