"""A group's name claims only what is true of it, and stays until that has become false."""

from types import SimpleNamespace

from tunetree.engine.groups import (
    GroupSample,
    is_still_true,
    lists_only,
    name_for_genres,
    name_for_tracks,
)


def sample(*words, tags=(), family=None, bpm=None, artist=None):
    """Return a sample with one track for each of `words`, which are its style words."""
    tracks = [
        SimpleNamespace(
            words=tuple(heard.split(",")),
            artists=(artist or f"Act {n}",),
            title=f"Song {n}",
            bpm=bpm,
            mood=None,
            year=None,
        )
        for n, heard in enumerate(words)
    ]
    return GroupSample(tracks, tags, {"techno": "Techno", "electronic": "electronic"}, family)


def test_a_genre_that_only_some_tracks_have_is_not_claimed():
    mixed = sample("rock,piano", "jazz,piano", "folk,piano", "rock,piano", bpm=70)
    assert name_for_tracks(mixed, {}, ()) == "Slow piano"


def test_house_is_claimed_by_tags_and_never_by_ear():
    assert name_for_tracks(sample("house", "house"), {}, ()) == "Dance"
    assert name_for_tracks(sample("house", "house", tags=["techno"]), {}, ()) == "Techno"


def test_a_group_within_a_family_does_not_claim_another():
    assert "jazz" not in name_for_tracks(sample("jazz", "jazz", family="classical"), {}, ()).lower()


def test_names_that_are_taken_give_way_to_others_that_are_true():
    group, names = sample("house", "dance", family="electronic", bpm=174), []
    for _ in range(12):
        names.append(name_for_tracks(group, {}, [name.lower() for name in names]))
    assert names[:3] == ["Dance", "Fast dance music", "Dance music at 174 BPM"]
    assert len(set(names)) == len(names)
    assert all(is_still_true(name, group, complete=True) for name in names)


def test_a_name_stays_until_few_tracks_bear_it_out():
    assert is_still_true("Slow jazz", sample("jazz", "rock", bpm=70), complete=True)
    assert not is_still_true("Slow jazz", sample("jazz", bpm=150), complete=True)
    assert not is_still_true("Slow jazz", sample("rock", bpm=70), complete=True)
    assert not is_still_true("Techno", sample("house", tags=["electronic"]), complete=True)
    assert not is_still_true("Jazz like Ann", sample("jazz", artist="Bob"), complete=True)


def test_a_section_of_several_genres_lists_the_larger_ones():
    name = name_for_genres([("Folk", 30), ("R&B", 50), ("Latin", 3)])
    assert name == "R&B, Folk & more"
    assert lists_only(name, ["Folk", "R&B"])
    assert not lists_only(name, ["Folk", "Latin"])
