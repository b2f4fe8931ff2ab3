"""A library without taste folders is arranged by its genre tags, through the real command."""

import gzip
from contextlib import closing
from pathlib import Path

import pytest

from tests.sandbox import walk
from tunetree.library import open_library

FORMAT_1 = Path(__file__).parents[2] / "storage/version_1.db.gz"
TAGS = {
    "house": ["Deep House", "deep-house", "Deep House", "Electronic; Deep House", None],
    "jazz": ["Jazz", "8", "Jazz", "Jazz", "Other"],
    "rock": ["Punk", "Punk", "Punk", "Punk", "www.example.com"],
}


@pytest.fixture
def tagged(sandbox):
    for style, tags in TAGS.items():
        for n, tag in enumerate(tags):
            sandbox.add(f"{style}{n}.flac", style, artist=f"{style} act {n}", genre=tag)
    sandbox.scan()
    return sandbox


def groups(sandbox):
    return {group["id"]: names for names, group in walk(sandbox.json("tree"))}


def test_tags_name_the_groups_which_hold_still_as_tracks_arrive_and_are_renamed(tagged):
    tops = {path[:-6]: set() for path in tagged.places()}
    for path, names in tagged.places().items():
        tops[path[:-6]].add(names[0])
    assert tops == {"house": {"Deep House"}, "jazz": {"Jazz"}, "rock": {"Punk"}}

    before = groups(tagged)
    tagged.add("new.flac", "rock", artist="newcomer", genre="jazz")
    tagged.scan()
    assert tagged.places()["new.flac"][0] == "Jazz"
    assert groups(tagged) == before

    tagged.run("teach", "rename", "Punk", "Loud")
    tagged.scan()
    assert tagged.places()["rock0.flac"][0] == "Loud"
    assert [before[group] for group, names in groups(tagged).items() if names == ("Loud",)] == [
        ("Punk",)
    ]

    tagged.run("forget", tagged.json("lessons")[-1]["id"])
    tagged.scan()
    assert groups(tagged).items() >= {(g, names) for g, names in before.items() if "Punk" in names}


def test_tags_are_not_used_when_their_source_is_switched_off(tagged):
    tagged.configure('sources_off = ["genre"]')
    tagged.add("new.flac", "rock")
    tagged.scan()
    assert ("Deep House",) not in groups(tagged).values()


def test_a_tree_of_the_first_format_is_built_afresh_once(sandbox):
    with closing(open_library(str(sandbox.root), remember=True)) as library:
        path = library.state_dirs.database
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))

    def is_provisional():
        with closing(open_library()) as library:
            return library.view("learned").report.provisional

    assert is_provisional()
    assert {("Noise",), ("Party",)} <= set(groups(sandbox).values())
    assert not is_provisional()
