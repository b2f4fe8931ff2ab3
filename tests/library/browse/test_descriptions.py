"""Tests of the line that describes a group."""

from tests.sandbox import walk
from tunetree.library.browse.descriptions import Profile, _shared_sound


def test_a_group_is_described_by_its_artists_its_tempos_and_why_it_is_a_group(sandbox, monkeypatch):
    for n in range(8):
        artist = "The Orchestra With a Very Long Name" if n < 5 else f"Another Long Band Name {n}"
        genre = "Be-Bop" if n < 4 else "be bop"
        sandbox.add(
            f"jazz{n}.flac",
            "jazz",
            artist=artist,
            album="One",
            albumartist="One",
            genre=genre,
            bpm=100 + n,
        )
        sandbox.add(f"house{n}.flac", "house", genre="Other")
        sandbox.add(f"Loud/rock{n}.flac", "rock")
    sandbox.scan()

    def description(track):
        return dict(walk(sandbox.json("tree")))[sandbox.places()[track]]["description"]

    assert description("jazz0.flac").startswith("8 tracks · The Orchestra With a Very Long Name, ")
    assert description("jazz0.flac").endswith("100–107 BPM · most are tagged Be-Bop")
    assert "sound alike" in description("house0.flac")
    assert description("Loud/rock0.flac").endswith("your folder")
    monkeypatch.setenv("COLUMNS", "80")
    text = sandbox.run("tree")
    assert "100–107 BPM" in text
    assert max(map(len, text.splitlines())) <= 80
    sandbox.run("teach", "rename", sandbox.places()["jazz0.flac"][0], "Mine")
    assert description("jazz0.flac").endswith("you named it")


def test_a_reason_repeats_no_tag_and_says_instrumental_only_for_want_of_another_word():
    def reason(**shares):
        most = tuple(word for word, share in shares.items() if share > 0.5)
        parent = Profile((), "", "Electronic", (), {})
        return _shared_sound(Profile((), "", "Electronic", most, shares), parent)

    assert reason(electronic=0.9, instrumental=0.8, synth=0.6) == "sound alike: synth"
    assert reason(instrumental=0.8, piano=0.4) == "sound alike: more often piano"
    assert reason(instrumental=0.8) == "sound alike: instrumental"


def reasons(sandbox, genre_by_style):
    """Scan a library with an album of each style, and return the reason of each group by name."""
    for style, (genre, count) in genre_by_style.items():
        for n in range(count):
            sandbox.add(f"inbox/{style}{n}.flac", style, artist=style, album=style, genre=genre)
    sandbox.scan()
    groups = list(walk(sandbox.json("tree")))[1:]
    return {group["name"]: group["description"].split(" · ")[-1] for _, group in groups}


def test_a_tag_that_the_whole_library_has_is_no_reason_for_a_group(inline_children, sandbox):
    found = reasons(sandbox, {"piano": ("Jazz", 6), "house": ("Jazz", 6)})
    assert [reason.partition(":")[0] for reason in found.values()] == ["sound alike"] * 2


def test_a_genres_group_gives_its_tag_though_that_fills_the_group_above(inline_children, sandbox):
    tags = {"house": ("House", 6), "ambient": ("Techno", 3), "piano": ("Classical", 3)}
    found = reasons(sandbox, tags)
    assert found["Electronic"] == found["House"] == "most are tagged House"
