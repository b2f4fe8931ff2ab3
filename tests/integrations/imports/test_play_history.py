"""Listening histories from people, spreadsheets, Last.fm and ListenBrainz."""

import contextlib
import json
import time
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.imports.play_history import Play, read_plays

WHEN = 1_710_441_000  # 14 March 2024, 18:30 UTC
LISTEN = {
    "listened_at": WHEN,
    "track_metadata": {"artist_name": "Björk", "track_name": "Jóga", "mbid_mapping": None},
}
PLAYING = {"artist": {"#text": "Björk"}, "name": "Jóga", "image": [{"#text": ""}]}
SCROBBLE = PLAYING | {"date": {"uts": str(WHEN), "#text": "14 Mar 2024, 18:30"}}
STATISTIC = {"track": "Jóga", "artist": "Björk", "date": WHEN * 1000}
EXPORTS = {
    "headerless": "Björk,H,Jóga,\n" + "Björk,H,Jóga,14 Mar 2024 18:30\n" * 2,
    "with ids": "uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n"
    + f'"{WHEN}","14 Mar 2024, 18:30","Björk","","H","","Jóga",""\n' * 2,
    "statistics": "Artist;Album;AlbumId;Track;Date#ann\n" + f"Björk;H;;Jóga;{WHEN}000\n" * 2,
    "date and time apart": "Date,Time,Artist,Title\n" + "14.03.2024,19:30,Björk,Jóga\n" * 2,
    "a zone in the time": "Date,Time,Artist,Title\n" + "2024-03-14,18:30:00.0Z,Björk,Jóga\n" * 2,
    "headerless and padded": "Björk,H,Jóga,14 Mar 2024 18:30,,\n" * 2,
    "listens": "\ufeff" + json.dumps([LISTEN] * 2, indent=2),
    "listens by line": f"{json.dumps(LISTEN)}\r\n\r\n" * 2,
    "pages": json.dumps([{"track": [PLAYING, SCROBBLE]}, {"track": SCROBBLE, "@attr": {}}]),
    "one reply": json.dumps({"recenttracks": {"track": [SCROBBLE] * 2}}),
    "scrobbles": json.dumps({"username": "ann", "scrobbles": [STATISTIC] * 2}),
}


@pytest.fixture(autouse=True)
def an_hour_east_of_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1")
        time.tzset()
        yield
    time.tzset()


def times_in(folder, *texts, **options):
    (path := folder / "plays.csv").write_text("time\tpath\n" + "".join(f"{t}\ta\n" for t in texts))
    return [play.time for play in read_plays(path, **options)]


def test_plays_name_a_path_or_an_artist_and_title_and_perhaps_a_listener(tmp_path):
    (path := tmp_path / "a.csv").write_text("time,path,artist,title,user\n5,a.mp3\n6,,A,T,ann\n")
    assert list(read_plays(path)) == [
        Play(2, 5, "a.mp3", None, None, ""),
        Play(3, 6, None, "A", "T", "ann"),
    ]


@pytest.mark.parametrize("kind", EXPORTS)
def test_each_kind_of_export_gives_the_same_plays(tmp_path, kind):
    (path := tmp_path / "export").write_text(EXPORTS[kind], "utf-8")
    assert [(p.time, p.artist, p.title) for p in read_plays(path)] == [(WHEN, "Björk", "Jóga")] * 2


def test_a_listenbrainz_export_is_read_zipped_or_unpacked(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("listens/2024/3.jsonl", "listens/2024/4.jsonl", "feedback.jsonl", "user.json"):
            archive.writestr(name, json.dumps(LISTEN | {"user_name": "ann"}) + "\n")
        archive.writestr("listens/2024/5.jsonl", "")
        archive.extractall(tmp_path / "unpacked")
    expected = [Play(number, WHEN, None, "Björk", "Jóga", "ann") for number in (1, 2)]
    assert list(read_plays(path)) == list(read_plays(tmp_path / "unpacked")) == expected


@pytest.mark.parametrize(
    "text",
    [WHEN, f"{WHEN}.0", WHEN * 1000, "1,710,441,000", "2024-03-14T18:30:00Z", "2024-03-14 19:30",
     "2024-03-14 18:30:00 UTC", "2024/03/14 19:30", "14/03/2024 19:30:00", "3/14/24 7:30 PM",
     "14.03.2024, 19:30", "14-Mar-24 19:30", "March 14th, 2024 at 7:30 p.m.", "20240314193000",
     "Thu, 14 Mar 2024 13:30:00 -0500", "Thu Mar 14 19:30:00 2024", "45365.8125", "45365,8125",
     "2024-03-14 19.30", "14.3.2024 19.30.00"],
)  # fmt: skip
def test_any_spelling_of_a_time_gives_the_same_moment(tmp_path, text):
    assert times_in(tmp_path, text) == [WHEN]


def test_an_ambiguous_date_is_refused_unless_the_file_or_the_user_settles_it(tmp_path):
    with pytest.raises(IntegrationError, match='line 3: "01/02/2024" is ambiguous'):
        times_in(tmp_path, "01/01/2024", "01/02/2024")
    february, january = times_in(tmp_path, "2024-02-01", "2024-01-02")
    assert times_in(tmp_path, "01/02/2024", "13/02/2024")[0] == february
    assert times_in(tmp_path, "01/02/2024", "02/13/2024")[0] == january
    assert times_in(tmp_path, "01/02/2024", day_first=True) == [february]
    assert times_in(tmp_path, "01/02/2024", day_first=False) == [january]
    with pytest.raises(IntegrationError, match=r"line 3: .* with the day first"):
        times_in(tmp_path, "13/02/2024", "02/13/2024")


@pytest.mark.parametrize("separator", "-/.")
def test_a_short_year_that_comes_first_is_not_taken_for_the_day(tmp_path, separator):
    days = [separator.join(("24", "03", day)) + " 00:00" for day in ("14", "15")]
    with pytest.raises(IntegrationError, match="seems to have its year first"):
        times_in(tmp_path, *days)
    years = times_in(tmp_path, "2014-03-24", "2015-03-24")
    assert times_in(tmp_path, *days, day_first=True) == years
    new_year = [separator.join(day) for day in (("31", "12", "23"), ("01", "01", "24"))]
    assert times_in(tmp_path, *new_year) == times_in(tmp_path, "2023-12-31", "2024-01-01")


@pytest.mark.parametrize(
    "text",
    ["", "yesterday", "March 2024", "14 March", "19:30", "2024-02-30", "1.71E+09", "nan",
     "2024-03-14 19,5"],
)  # fmt: skip
def test_a_time_is_never_guessed(tmp_path, text):
    with pytest.raises(IntegrationError, match=f'line 3: "{text[:4]}'):
        times_in(tmp_path, WHEN, text)


@pytest.mark.parametrize("clock", ["245", "0.8125", "19.5"])
def test_a_number_beside_a_date_is_not_taken_for_a_time_in_1970(tmp_path, clock):
    (path := tmp_path / "plays.csv").write_text(f"date,time,path\n2024-03-14,{clock},a\n")
    with pytest.raises(IntegrationError, match=f'line 2: "2024-03-14 {clock}" is no date'):
        list(read_plays(path))


@pytest.mark.parametrize(
    ("text", "cause"),
    [(json.dumps([LISTEN] * 3)[:-30], "cut short"), ('{"a": 1}', "no plays"), ("a,b", "no header")],
)
def test_a_broken_or_foreign_file_is_refused(tmp_path, text, cause):
    (path := tmp_path / "export").write_text(text)
    with pytest.raises(IntegrationError, match=cause):
        list(read_plays(path))


WORDS = [*"0129/.-:, TZ+e", "14", "2024", "99999999999", "Mar", "pm", "UTC", "٣"]
KEYS = st.sampled_from(["artist", "date", "uts", "track_metadata", "listened_at", "item", "name"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    VALUES.map(json.dumps)
    | st.lists(st.sampled_from(WORDS)).map(lambda words: f"time\tpath\n{''.join(words)}\ta")
)
def test_any_content_gives_plausible_times_or_a_message(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "fuzz").write_text(text, "utf-8")
    with contextlib.suppress(IntegrationError):
        assert all(0 <= play.time < 5e9 for play in read_plays(path))
