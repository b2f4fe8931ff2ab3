"""Which folders are albums, and how a pattern names them."""

import os

import pytest

from tunetree.conventions.spelling import key_id
from tunetree.engine.catalog import album_folders
from tunetree.engine.filing import folder_pattern
from tunetree.engine.filing.folder_pattern import AlbumNames
from tunetree.engine.paths import ancestors
from tunetree.storage.queries.album_tracks import AlbumTrack
from tunetree.storage.scanned.folders import Folder


def albums_in(layout):
    """Judge an inbox that is given as `path:artist:album` for each track."""
    tracks = []
    for number, entry in enumerate(layout.split()):
        path, artist, album = entry.split(":")
        folder, name = os.path.split(f"inbox/{path}")
        ids = (key_id(f"{artist} {album}") if album else -1, key_id(artist) if artist else -1)
        tracks.append(AlbumTrack(number, folder, name, None, album, *ids, False, name, True, True))
    tags = set(layout.replace(":", " ").split())
    paths = {path for track in tracks for path in ancestors(track.folder)}
    folders = {
        path: Folder(0, path, named_after_tags=os.path.basename(path) in tags) for path in paths
    }
    units = album_folders.filing_units(tracks, folders)
    assert sorted(track for unit in units for track in unit.tracks) == tracks
    return [unit.album_folder.removeprefix("inbox/") for unit in units if unit.album_folder]


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("x/p:a:red x/q:b:red x/r:c:red", ["x"]),
        ("x/p:a:red x/q:a:red x/r:a:bonus", ["x"]),
        ("x/01:: x/02::", ["x"]),
        ("x/CD1/p:a:red-cd1 x/CD2/p:a:red-cd2", ["x"]),
        ("x/red-cd1/p:a:red x/red-cd2/p:a:red", ["x"]),
        ("red/p:a:red red/q:a:red red/Bonus/p:a:live", ["red"]),
        ("red/FLAC/p:a:red red/FLAC/q:a:red", ["red"]),
        ("a-red-WEB-2011-GRP/p:a:red", ["a-red-WEB-2011-GRP"]),
        ("batch/red/CD1/p:a:red batch/red/CD2/p:a:red", ["batch/red"]),
        ("z/x/p:a:hits z/x/q:a:hits z/y/p:b:hits z/y/q:b:hits", ["z/x", "z/y"]),
        ("a/a-1994/p:a:a a/a-2001/p:a:a", ["a/a-1994", "a/a-2001"]),
        ("a/p:a:blue a/red/p:a:red a/red/q:a:red", ["a/red"]),
        ("p:a:red q:a:red", []),
        ("misc/p:a:red misc/q:b:blue", []),
        ("misc/p:a:red", []),
        ("misc/01:a: misc/02:b:", []),
        ("misc/p:: misc/q::", []),
    ],
)
def test_the_tracks_decide_which_folders_are_albums(layout, expected):
    assert albums_in(layout) == expected


@pytest.mark.parametrize(
    ("pattern", "artist", "album", "year", "expected"),
    [
        ("{artist}/{year} - {album}", "AC/DC", "Who: Me?", "1986", "AC-DC/1986 - Who Me"),
        ("{artist}/{year} - {album}", "..", "...And {year}", "", "_/And {year}"),
        ("{genre}/{artist} - {year} - {album} ({year})", "A", "B", "", "A - B"),
        ("{album}", "A", "é" * 300, "", "é" * 100),
    ],
)
def test_a_pattern_gives_safe_names_whatever_the_tags(pattern, artist, album, year, expected):
    assert folder_pattern.fill(pattern, AlbumNames(artist, album, year, "", "x")) == expected
