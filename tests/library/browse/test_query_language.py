import re
import time
from contextlib import closing
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import enter
from tests.inline_children import run_children_inline
from tests.sandbox import Sandbox
from tunetree.audio import models
from tunetree.audio.estimates import word_probabilities
from tunetree.audio.facets import DEFAULT_FACETS
from tunetree.engine.model import read_features
from tunetree.library import TunetreeError, open_library
from tunetree.library.browse import searching
from tunetree.library.browse.query_language import (
    FIELDS,
    MAX_DEPTH,
    MAX_TERMS,
    named_fields,
    require_exact,
)

DAY_S = 86_400


@pytest.fixture(scope="module")
def _tagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    with pytest.MonkeyPatch.context() as monkeypatch:
        run_children_inline(monkeypatch)
        box = enter(Sandbox(folder), monkeypatch)
        tags = {"album": "Homogenic", "year": 1997, "bpm": 124, "initial_key": "Am"}
        box.add("Loud/1.flac", title="Jóga", artist="Björk", **tags)
        tags = {"year": 1959, "bpm": 90, "initial_key": "9B"}
        box.add("inbox/2.flac", title="100% 'Pure'", artist="Miles Davis", **tags)
        (box / "inbox/3.mp3").write_text("no audio")
        box.add("Late set/4.mp3", title="Now or Never (Live)", artist="Sunn O)))", bpm=60)
        box.add("Late set/5.OGG", title="Never Alive [Now]*", artist="Radiohead", bpm=160)
        box.scan()
        for days_ago, path in ((2, "Loud/1.flac"), (800, "Loud/1.flac"), (800, "inbox/2.flac")):
            box.play(path, int(time.time()) - days_ago * DAY_S)
        box.play("inbox/2.flac", int(time.mktime((2020, 12, 31, 23, 59, 59, 0, 0, -1))))
        for path, stars in (("Loud/1.flac", 5), ("inbox/2.flac", 2), ("Late set/4.mp3", 0)):
            box.run("rate", path, stars)
        box.run("searches", "save", "Old ones", "year:..1999")
        with closing(open_library()) as library:
            first_seen = time.mktime((2021, 3, 14, 12, 0, 0, 0, 0, -1))
            track = library.find("Loud/1.flac")
            library.db.execute(
                "UPDATE listings SET added = ? WHERE track_id = ?", (first_seen, track)
            )
    return box


@pytest.fixture
def tagged(_tagged, monkeypatch):
    """A library that no test changes. Its files are named 1 to 5, and 3 cannot be decoded."""
    return enter(_tagged, monkeypatch)


def listed(sandbox, *query):
    """Return the names of the files that a query finds, in order and joined, as in "21"."""
    return "".join(path.split("/")[1][0] for path in sandbox.tracks(*query))


def assert_finds(sandbox, expected):
    assert {query: "".join(sorted(listed(sandbox, query))) for query in expected} == expected


def test_queries_find_what_they_say(tagged):
    first = tagged.tracks()["Loud/1.flac"]
    assert_finds(tagged, {
        "": "12345", "BJORK joga": "1", 'artist:"miles davis"': "2", "album:homo": "1",
        "title:miles": "", "bpm:120..128": "1", "bpm:90": "2", "bpm:>90": "15", "year:..1960": "2",
        "key:8A year:1997": "1", "key:G year:1959": "2", "is:unfiled": "23", "is:fai": "3",
        "-is:unfiled": "145", "-year:1997": "2345", "100%": "2", "_": "", "'pure'": "2", "?": "",
        "[now]*": "5", "path:loud": "1", 'artist:"mil': "2",
        f"björk mood:{first['mood']['name']} style:\"{first['style'][0]}\"": "1",
    })  # fmt: skip


def test_or_separates_alternatives_and_brackets_group_them(tagged):
    assert_finds(tagged, {
        "miles davis OR björk": "12", "miles OR björk year:1997": "12",
        "(miles OR björk) year:1997": "1", "-(miles OR björk)": "345", "(miles)OR(joga)": "12",
        "artist:(miles OR joga)": "2", "-(bpm:..100 is:filed)": "1235", "-(never radio)": "1234",
        "((year:1959 OR year:1997) -is:filed) OR format:mp3 -is:failed": "24",
        '"o)))" OR title:"[now]"': "45", "MILES OR JOGA": "12", "1959 OR 100": "2", "(joga)": "1",
    })  # fmt: skip


def test_brackets_and_the_word_or_in_a_title_are_text(tagged):
    assert_finds(tagged, {
        "now or never": "4", "NOW OR NEVER": "4", "Now OR": "4", "OR": "14", "never (live)": "4",
        "title:(live)": "4", "never -(live)": "5", "(live) bpm:60": "4", "Sunn O)))": "4",
        "(liv": "4", '"now OR never"': "4", "now OR never": "45",
    })  # fmt: skip


def test_dates_stars_formats_and_groups_are_fields(tagged):
    assert_finds(tagged, {
        "added:2021": "1", "added:2021-03-14": "1", "added:2021-04..": "2345", "added:<2021": "",
        "added:<=2021-3": "1", "added:>2021": "2345", "added:<30d": "2345", "added:>1y": "1",
        "added:2019..2021": "1", "added:yesterday..today": "2345",
        "played:<30d": "1", "played:1w": "1", "played:>1y": "2", "played:2y..3y": "12",
        "played:2020": "2", "played:2021-01": "", "played:never": "345", "-played:<1y": "2345",
        "rating:5": "1", "rating:>=2": "12", "rating:<3": "2", "rating:0": "345",
        "rating:0..2": "2345",
        "format:flac": "12", "format:.MP3": "34", "format:ogg": "5", "format:lossless": "12",
        "format:lossy": "45", "format:alac": "",
        'group:"Björk/Homogenic"': "1", 'group:"old ones"': "12",
    })  # fmt: skip
    members = {path for path, names in tagged.places().items() if names[:1] == ("Late set",)}
    for query in ('group:"late set"', "group:Late set", "group:lat"):
        assert tagged.tracks(query).keys() == members >= {"Late set/4.mp3"}
    assert listed(tagged, '-group:"late set" is:filed') == "1"


def test_a_slip_of_one_letter_finds_an_artist_when_nothing_else_matches(tagged):
    assert_finds(tagged, {
        "bjrok": "1", "radiohed": "5", "raddiohead": "5", "artist:ladiohead": "5",
        "miles davsi": "2", 'artist:"mlies davis"': "2", "milesdavis": "2", "bjorg year:1997": "1",
        "radoihaed": "", "title:bjrok": "", "homogenik": "", "bjrok OR miles": "2",
        "bjrok year:1959": "", "-bjrok": "12345",
    })  # fmt: skip
    assert "differ by one letter" in tagged.attempt("tracks", "bjrok").err
    assert "no analysed track" in tagged.refusal("playlist", "--query", "bjrok")


def test_a_commands_restriction_holds_for_every_alternative(tagged):
    suggested = tagged.json("suggest", "miles OR joga")
    assert [tagged.relative(row["path"]) for row in suggested] == ["inbox/2.flac"]
    playlist = tagged.json("playlist", "--bpm", "80..100", "--query", "miles OR joga")
    assert [track["bpm"] for track in playlist] == [90]


def test_a_listing_refuses_a_term_that_it_would_have_to_ignore(tagged):
    for term in (
        "bpm:abc", "bpm:", "year:1990..95", "key:H", "is:un", "-is:fild", "mood:clam", "-artst:x",
        "artst:x", "added:soon", "played:2026-13", "rating:7", "format:flak", "-group:nowhere",
        "sounds:zorbish",
    ):  # fmt: skip
        for command in ("tracks", "suggest"):
            assert f"`{term}` is not understood" in tagged.refusal(command, "--", term)
    assert "a term on each side" in tagged.refusal("tracks", "miles", "OR")
    assert "`-group:nowhere`" in tagged.refusal("playlist", "--query", "-group:nowhere")


def test_columns_sort_with_unknown_values_last(tagged):
    orders = {"bpm": "42153", "year --reverse": "12", "rating": "21", "played": "21", "added": "1"}
    for order, start in orders.items():
        tracks = tagged.json("tracks", "--sort", *order.split())
        assert "".join(t["path"].split("/")[-1][0] for t in tracks).startswith(start), order


def test_sounds_ranks_by_style_mood_and_tempo(stocked):
    # The ranks follow the probabilities, as far as their stored precision tells them apart.
    with closing(open_library()) as library:
        ids = np.array(sorted(stocked.ids().values()))
        facets = read_features(library.db, ids, DEFAULT_FACETS)
    probabilities = word_probabilities(facets, models.load_models())["electronic"]
    by_id = dict(zip(ids, probabilities, strict=True))
    ranked = [by_id[track["id"]] for track in stocked.json("tracks", "sounds:electronica")]
    assert 0 < len(ranked) < len(ids)
    assert ranked == pytest.approx(sorted(probabilities, reverse=True)[: len(ranked)], rel=0.15)
    assert len(stocked.tracks('sounds:"not electronic music"')) >= len(ids) - len(ranked)
    calm = [track["mood"]["arousal"] for track in stocked.tracks("sounds:quiet").values()]
    assert calm == sorted(calm)
    assert [track["bpm"] for track in stocked.tracks("sounds:up-tempo").values()][2:4] == [126, 125]

    nearest = stocked.attempt("tracks", "sounds:slow", "jazz")
    assert "come nearest" in nearest.err
    assert re.findall(r"Jazz (\d)", nearest.out) == list("0123456")
    partly = stocked.attempt("tracks", "sounds:fast zorbish musik")
    assert (partly.code, partly.out.count("\n")) == (0, 7)
    assert "the words `zorbish`, `musik` are unknown" in partly.err
    assert "`zorbish`" in stocked.refusal("playlist", "--query", 'sounds:"fast zorbish"')
    assert {"mellow", "piano", "slow"} <= {*stocked.json("tracks", "--words")}

    # Until a track is analysed with the present vocabulary, its few best words stand in.
    with closing(open_library()) as library:
        library.db.execute("UPDATE listings SET word_scores = 'gone' || substr(word_scores, 5)")
    word = stocked.tracks()["Loud/rock0.flac"]["style"][0]
    assert "Loud/rock0.flac" in stocked.tracks(f'sounds:"{word}"')
    assert stocked.tracks(f'sounds:"{word}"').keys() <= stocked.tracks(f'style:"{word}"').keys()


def test_parsing_and_searching_never_fail_whatever_the_text(tagged):
    signs = [
        *'-"<>.() 9',
        "..",
        "\0",
        "\udcff",
        " OR ",
        "2026",
        "0001",
        "9999",
        "30d",
        "no ",
        "sad",
    ]
    pieces = st.sampled_from([*(f"{field}:" for field in FIELDS), *signs])
    deepest = 'sounds:"no sad or no vocals or mid tempo" rating:0 format:aac is:filed played:>1y'
    for _ in range(MAX_DEPTH):
        deepest = f"a b OR c -({deepest})"

    with closing(open_library()) as library:

        @settings(max_examples=300, derandomize=True, deadline=None, database=None)
        @given(st.lists(pieces | st.text(max_size=4), max_size=12).map("".join))
        def check(query):
            searching.search(library, query)

        check()
        assert searching.search(library, deepest).faults == []
        longest = f'sounds:"{"no sad or vocals " * 4}" '
        for query in ("word " * 5000, "(a OR " * 5000, "*" * 60_000, longest):
            searching.search(library, query)


DOUBTFUL = [
    "bpm:12O..128", "bpm:", "bpm:..", "bpm:120.", "bpm:120-", "year:1990..95", "key:H", "is:un",
    "is:fai", "-is:fild", "-is:nothing", "mood:cal", "-mood:clam", 'artist:"miles', '""',
    "-artst:x", "bmp:fast", "-label:x", "tempo:120..128", "-bpm>120", "artist=abba", "added:<30",
    "added:26", "played:2026-02-30", "rating:*", "OR", "sounds:music",
]  # fmt: skip


@pytest.mark.parametrize("term", DOUBTFUL)
def test_a_doubtful_term_is_refused_by_name(term):
    with pytest.raises(TunetreeError, match=re.escape(f"`{term}` is not understood")):
        require_exact(f"is:unfiled {term}")


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ("(a OR b", "close the bracket"),
        ("(year:1990 a", "close the bracket"),
        ("a OR b)", "open the bracket"),
        ("a OR OR b", "a term on each side"),
        ("a OR ()", "fill it"),
        ("(" * (MAX_DEPTH + 1) + "a OR b" + ")" * (MAX_DEPTH + 1), "nest at most"),
        ("a " * MAX_TERMS + "last", "`last` is past the limit"),
    ],
)
def test_a_fault_in_the_structure_is_refused_with_its_remedy(query, remedy):
    with pytest.raises(TunetreeError, match=remedy):
        require_exact(query)


@pytest.mark.parametrize(
    "query",
    [
        'Re:Stacks "artst:x" AC/DC - 12" -live ARTIST:"miles davis" style:jazz key:F#m mood:Calm',
        "bpm:120..128 bpm:128-120 year:..1979 year:1980.. plays:>3 valence:-0.2..-0.5 -is:filed",
        "(What's the Story) f(x) :) Sunn O))) this or that (",
    ],
)
def test_a_query_as_the_manual_writes_it_is_exact(query):
    assert require_exact(query) == query


def test_a_field_is_named_by_a_term_or_a_bracket_and_not_by_quoted_text():
    assert named_fields('-Year:1999 key:(Am OR C) title:"bpm: 120" live:aid') == {
        "year",
        "key",
        "title",
    }


def test_nothing_is_changed_or_written_from_a_doubtful_query(tagged, monkeypatch):
    monkeypatch.setenv("MPD_HOST", str(tagged.folder / "no-socket"))
    target = tagged.folder / "list.m3u8"
    for query, named in (("is:unfiled bpm:12O..128", "`bpm:12O..128`"), (" ", "empty")):
        assert named in tagged.refusal("teach", "place", query, "X")
        assert named in tagged.refusal("confirm", query)
        assert named in tagged.refusal("playlist", "--query", query, "-o", target)
        assert named in tagged.refusal("mpd", "--query", query)
    assert tagged.attempt("playlist", "--bpm", "120 ..128", "-o", target).code == 2
    assert (tagged.json("lessons"), target.exists()) == ([], False)


def test_a_tempo_is_found_as_it_is_shown_and_a_length_by_its_minute(stocked):
    with closing(open_library()) as library:
        for name, bpm, seconds in (("5", 98.5, 240), ("6", 99.5, 299)):
            library.db.execute(
                "UPDATE listings SET bpm = ?, duration = ? WHERE track_id = ?",
                (bpm, seconds, library.find(f"inbox/rock{name}.flac")),
            )
    assert re.search(r" 4:00 +98 .*\n.* 4:59 +100 ", stocked.run("tracks", "is:inbox", "rock"))
    expected = {
        "bpm:98": "5", "bpm:99": "", "bpm:100": "6", "bpm:<100": "5", "bpm:>98 minutes:>1": "6",
        "bpm:98..100": "56", "bpm:99.5": "6", "bpm:98.4..98.6": "5",
        "minutes:4": "56", "minutes:5": "", "minutes:3..4": "5",
    }  # fmt: skip
    assert {q: "".join(path[-6] for path in stocked.tracks(q)) for q in expected} == expected


def test_a_style_word_does_not_find_a_longer_one_that_begins_with_it(stocked):
    with closing(open_library()) as library:
        track = library.find("inbox/rock5.flac")
        for word, longer in permutations(models.WORDS, 2):
            if longer.startswith(word):
                for heard, expected in ((word, [track]), (longer, [])):
                    library.db.execute("UPDATE listings SET words = ?", (heard,))
                    assert searching.search(library, f'rock5 style:"{word}"').ids == expected
    assert stocked.tracks("rock5 style:harpsi")


def test_a_turkish_name_is_one_artist_in_capitals_and_in_plain_letters(inline_children, sandbox):
    capitals, usual = "SILA", "S\N{LATIN SMALL LETTER DOTLESS I}la"
    for n, artist in enumerate((capitals, usual)):
        sandbox.add(f"{n}.flac", artist=artist)
    sandbox.scan()
    assert [len(sandbox.tracks(name)) for name in (capitals, usual, "sila")] == [2, 2, 2]
    assert len(set(sandbox.places("artist").values())) == 1
