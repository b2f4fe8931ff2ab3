import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunetree.library import TunetreeError
from tunetree.library.browse.query_language import FIELDS, MAX_TERMS, parse, require_exact
from tunetree.storage.database import Database
from tunetree.storage.queries import search


@pytest.fixture
def tagged(sandbox):
    sandbox.add(
        "Loud/1.flac",
        title="Jóga",
        artist="Björk",
        album="Homogenic",
        year=1997,
        bpm=124,
        initial_key="Am",
    )
    sandbox.add(
        "inbox/2.flac",
        title="100% 'Pure'",
        artist="Miles Davis",
        year=1959,
        bpm=90,
        initial_key="9B",
    )
    (sandbox / "inbox/3.mp3").write_text("no audio")
    sandbox.scan()
    return sandbox


def test_queries_find_what_they_say(tagged):
    first = tagged.tracks()["Loud/1.flac"]
    expected = {
        "": "123", "BJORK joga": "1", 'artist:"miles davis"': "2", "album:homo": "1",
        "title:miles": "",
        "bpm:120..128": "1", "bpm:90": "2", "bpm:>90": "1", "year:..1960": "2", "key:8A": "1",
        "key:G": "2", "is:unfiled": "23", "is:fai": "3", "-is:unfiled": "1", "-year:1997": "23",
        "100%": "2", "_": "", "'pure'": "2", "path:loud": "1", "is:nothing": "",
        f"björk mood:{first['mood']['name']} style:\"{first['style'][0]}\"": "1",
        "bpm:": "123", "bpm:120..1": "1", 'artist:"mil': "2", "key:1": "123", "is:un": "123",
    }  # fmt: skip
    actual = {
        query: "".join(sorted(path.split("/")[1][0] for path in tagged.tracks(query)))
        for query in expected
    }
    assert actual == expected


def test_columns_sort_with_unknown_values_last(tagged):
    assert [track["bpm"] for track in tagged.json("tracks", "--sort", "bpm")] == [90, 124, None]
    assert [track["year"] for track in tagged.json("tracks", "--sort", "year", "--reverse")] == [
        1997,
        1959,
        None,
    ]


def test_parsing_and_searching_never_fail_whatever_the_text(tmp_path):
    db = Database(tmp_path / "library.db")
    pieces = st.sampled_from([*(f"{field}:" for field in FIELDS), *'-"<>. 9', "..", "\0", "\udcff"])

    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(st.lists(pieces | st.text(max_size=4), max_size=12).map("".join))
    def check(query):
        assert search.matching(db, parse(query)) == []

    check()
    assert search.matching(db, parse("word " * 5000)) == []


DOUBTFUL = [
    "bpm:12O..128", "bpm:", "bpm:..", "bpm:120.", "bpm:120-", "year:1990..95", "key:H", "is:un",
    "is:fai", "-is:fild", "-is:nothing", "mood:cal", "-mood:clam", 'artist:"miles', '""',
    "-artst:x", "bmp:fast", "-label:x", "tempo:120..128", "-bpm>120", "artist=abba",
]  # fmt: skip


@pytest.mark.parametrize("term", DOUBTFUL)
def test_a_doubtful_term_is_refused_by_name(term):
    with pytest.raises(TunetreeError, match=re.escape(f"`{term}` is not understood")):
        require_exact(f"is:unfiled {term}")


@pytest.mark.parametrize(
    "query",
    [
        'Re:Stacks "artst:x" AC/DC - 12" -live ARTIST:"miles davis" style:jazz key:F#m mood:Calm',
        "bpm:120..128 bpm:128-120 year:..1979 year:1980.. plays:>3 valence:-0.2..-0.5 -is:filed",
    ],
)
def test_a_query_as_the_manual_writes_it_is_exact(query):
    assert require_exact(query) == query


def test_the_first_term_past_the_limit_is_named():
    with pytest.raises(TunetreeError, match="`last` is past the limit"):
        require_exact("a " * MAX_TERMS + "last")


def test_nothing_is_changed_or_written_from_a_doubtful_query(stocked, monkeypatch):
    monkeypatch.setenv("MPD_HOST", str(stocked.folder / "no-socket"))
    target = stocked.folder / "list.m3u8"
    for query, named in (("is:unfiled bpm:12O..128", "`bpm:12O..128`"), (" ", "empty")):
        assert named in stocked.refusal("teach", "place", query, "X")
        assert named in stocked.refusal("confirm", query)
        assert named in stocked.refusal("playlist", "--query", query, "-o", target)
        assert named in stocked.refusal("mpd", "--query", query)
    assert stocked.attempt("playlist", "--bpm", "120 ..128", "-o", target).code == 2
    assert (stocked.json("lessons"), target.exists()) == ([], False)
    for command in ("tracks", "suggest"):
        assert len(stocked.json(command, "is:unfiled", "bpm:12O..128")) == 6
