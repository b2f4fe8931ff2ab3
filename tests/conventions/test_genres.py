"""Genre tags are read as people mean them."""

import pytest

from tunetree.conventions.genre_families import lineage, main_genre
from tunetree.conventions.genre_tags import parse_genres


def keys(value):
    return [genre.key for genre in parse_genres(value)]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Hip-Hop", "Hip Hop", "hiphop", "hip-hop/rap", "Rap", "7", "(7)"],
        ["Drum & Bass", "drum and bass", "Drum'n'Bass", "DnB", "D&B"],
        ["R&B", "RnB", "Rhythm & Blues"],
        ["Techno", "TECHNO", "Techno (Peak Time / Driving)"],
        ["Pop/Rock", "Pop-Rock", "Rock & Pop"],
    ],
)
def test_the_spellings_of_a_genre_have_one_key(spellings):
    assert len({key for spelling in spellings for key in keys(spelling)}) == 1
    assert all(keys(spelling) for spelling in spellings)


@pytest.mark.parametrize(
    "value", ["Other", "Unknown", "(12)", "255", "www.mp3s.example", "mp3-site.ru", "N/A", "-", ""]
)
def test_an_empty_tag_names_no_genre(value):
    assert keys(value) == []


def test_one_value_can_name_several_genres():
    assert keys("Jazz, Funk/Soul") == ["jazz", "funk", "soul"]


def test_a_genre_lies_within_that_with_which_it_ends():
    assert lineage("deep house") == ("electronic", "house", "deep house")
    assert lineage("liquid funk") == ("electronic", "liquid funk")
    assert lineage("workout") == ("workout",)


def test_the_main_genre_is_the_first_unless_a_later_one_narrows_it():
    usable = {"electronic", "house", "jazz"}
    assert main_genre(["Jazz", "House"], usable) == "jazz"
    assert main_genre(["Other", "Electronic", "Deep House"], usable) == "house"
    assert main_genre(["Polka"], usable) is None
