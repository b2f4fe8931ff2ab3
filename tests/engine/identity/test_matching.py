"""Each rule that pairs a track with a file, on a case that no other rule would pair."""

from dataclasses import replace

import numpy as np
import pytest

from tunetree.audio.fingerprint import OPENING_WIDTH, WIDTH
from tunetree.engine.identity.matching import MatchedPair, match_files
from tunetree.engine.identity.same_recording_rules import content_rules
from tunetree.engine.scanning.stat_matching import reconcile, relocated_folders
from tunetree.storage.scanned.files import Stat, TrackFile

TRACK = TrackFile("a/song.flac", Stat(inode=1, size=100, mtime=10, ctime=20), track=7)


def found(path=TRACK.path, **stat):
    return TrackFile(path, TRACK.stat._replace(**stat))


def outcome(known, file, **options):
    changes = reconcile([known], [file], **options)
    return sorted(kind for kind, entries in vars(changes).items() if entries)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (found(inode=2), ["remounted"]),
        (found(ctime=21), ["changed"]),
        (found(mtime=11), ["changed"]),
        (found(size=101), ["changed"]),
        (found(inode=2, ctime=21), ["changed"]),
        (found(inode=2, size=101, mtime=11), ["changed"]),
        (found("b/other.flac"), ["moved"]),
        (found("b/song.flac", inode=2), ["moved"]),
        (found("b/other.flac", inode=2), ["added", "missing"]),
        (found("b/song.flac", size=101), ["added", "missing"]),
        (found("b/song.flac", mtime=11), ["added", "missing"]),
    ],
)
def test_a_file_is_matched_by_its_stat(file, expected):
    assert outcome(TRACK, file) == expected


def test_an_unchanged_file_takes_its_track_before_a_link_to_it_does():
    link, unchanged = found("a/link.flac"), found(inode=2)
    changes = reconcile([TRACK], [link, unchanged])
    assert (changes.remounted, changes.added) == ([(TRACK, unchanged)], [link])


def test_a_file_in_a_folder_with_a_new_inode_was_only_remounted():
    assert outcome(TRACK, found(inode=2, ctime=21), has_new_inode=lambda _: True) == ["remounted"]


def test_a_missing_tracks_path_is_no_match_by_itself():
    assert outcome(replace(TRACK, missing_at=1.0), found(size=101)) == ["added"]


def test_files_that_exchange_inodes_at_a_mount_keep_their_tracks():
    other = replace(found("a/other.flac", inode=2), track=8)
    changes = reconcile([TRACK, other], [found(inode=2), found("a/other.flac")])
    assert (len(changes.remounted), changes.moved) == (2, [])


def renames(moves, stored, current):
    """Return the renamed folders, given `old>new` for each track and the folders' inodes."""
    pairs = [
        MatchedPair(*(found(f"{folder}/song.flac") for folder in move.split(">")))
        for move in moves.split()
    ]
    return relocated_folders(pairs, stored.get, current, is_gone=lambda path: path not in current)


@pytest.mark.parametrize(
    ("moves", "stored", "current", "expected"),
    [
        pytest.param("a/x>b/y", {"a/x": 1}, {"b/y": 1}, {"a/x": "b/y"}, id="same inode"),
        pytest.param("a/x>b/x", {"a/x": 1}, {"b/x": 2}, {"a/x": "b/x"}, id="same name"),
        pytest.param("a/x>a/y", {"a/x": 1}, {"a/y": 2}, {"a/x": "a/y"}, id="same parent"),
        pytest.param("a/x>b/y", {"a/x": 1}, {"b/y": 2}, {}, id="nothing in common"),
        pytest.param("x>y", {"x": 1}, {"x": 1, "y": 2}, {}, id="old one remains"),
        pytest.param("x>y", {"x": 1, "y": 2}, {"y": 2}, {}, id="new one was known"),
        pytest.param("x>y", {}, {"y": 2}, {}, id="old one is unknown"),
        pytest.param("x>y", {"x": 1}, {}, {}, id="new one was not walked"),
        pytest.param("x>x", {"x": 1}, {"x": 1}, {}, id="only a file is renamed"),
        pytest.param("x>z x>y x>y", {"x": 1}, {"y": 2, "z": 3}, {"x": "y"}, id="split"),
        pytest.param("z>y x>y x>y", {"x": 1, "z": 3}, {"y": 2}, {"x": "y"}, id="merged"),
    ],
)
def test_a_folder_is_recognised_where_most_of_its_tracks_went(moves, stored, current, expected):
    assert renames(moves, stored, current) == expected


def fingerprint(opening, rest):
    vector = np.zeros(WIDTH, "<f2")
    vector[opening] = vector[OPENING_WIDTH + rest] = 1
    return vector.tobytes()


ANALYSED = replace(
    TRACK, sound=b"1", song="song", duration=200.0, analysed=True, fingerprint=fingerprint(0, 0)
)
UNRELATED = replace(ANALYSED, path="b/other.mp3", sound=b"2", song="other", track=8)
OTHER_SOUND = {"fingerprint": fingerprint(1, 1)}


@pytest.mark.parametrize(
    ("differences", "is_match"),
    [
        ({}, False),
        ({"sound": b"1", **OTHER_SOUND}, True),
        ({"song": "song"}, True),
        ({"song": "song", "duration": 204.0}, False),
        ({"song": "song", "duration": None}, False),
        ({"song": "song", "fingerprint": None}, False),
        ({"path": TRACK.path, "duration": 300.0, "fingerprint": None}, False),
        ({"song": "song", **OTHER_SOUND}, False),
        ({"path": "a/song.mp3"}, True),
        ({"path": "a/song.mp3", **OTHER_SOUND}, False),
        ({"path": TRACK.path, "duration": 300.0, "fingerprint": fingerprint(0, 1)}, True),
        ({"path": TRACK.path, "duration": 100.0, "fingerprint": fingerprint(0, 1)}, False),
        ({"path": TRACK.path, "duration": 300.0, **OTHER_SOUND}, False),
    ],
)
def test_a_file_is_matched_by_its_content(differences, is_match):
    pairs = match_files([ANALYSED], [replace(UNRELATED, **differences)], content_rules()).pairs
    assert bool(pairs) == is_match


def test_copies_of_one_recording_match_whatever_their_names():
    assert match_files(
        *([replace(f, recording=3)] for f in (ANALYSED, UNRELATED)), content_rules()
    ).pairs


@pytest.mark.parametrize(
    ("song", "path", "is_match"),
    [
        ("song", "b/other.mp3", True),
        (None, "a/song.mp3", True),
        (None, TRACK.path, False),
        ("song", TRACK.path, False),
    ],
)
def test_without_a_fingerprint_the_tags_or_a_new_format_decide(song, path, is_match):
    known = replace(ANALYSED, fingerprint=None, song=song)
    pairs = match_files([known], [replace(UNRELATED, song=song, path=path)], content_rules()).pairs
    assert bool(pairs) == is_match


@pytest.mark.parametrize("best", ["a/song.flac", "b/song.flac"])
def test_among_equal_sounds_the_same_path_comes_first_and_then_the_same_name(best):
    paths = ["c/copy.flac", "b/song.flac", best]
    ((_, file),) = match_files(
        [ANALYSED], [replace(ANALYSED, path=p) for p in paths], content_rules()
    ).pairs
    assert file.path == best


def test_files_that_have_not_been_read_do_not_match_by_their_path():
    assert not match_files([TRACK], [found()], content_rules()).pairs


def test_without_a_fingerprint_other_tags_in_a_new_format_are_no_match():
    known, converted = replace(ANALYSED, fingerprint=None), replace(UNRELATED, path="a/song.mp3")
    assert not match_files([known], [converted], content_rules()).pairs


@pytest.mark.parametrize(
    ("before", "after", "is_match"),
    [
        ({}, {}, True),
        ({"analysed": True}, {}, False),
        ({"duration": 200.0}, {}, False),
        ({}, {"song": "other"}, False),
        ({"song": None}, {"song": None}, False),
    ],
)
def test_an_unanalysed_download_is_matched_by_its_tags_once_it_has_grown(before, after, is_match):
    partial = replace(TRACK, sound=b"0", song="song", duration=50.0)
    matching = match_files(
        [replace(partial, **before)], [replace(ANALYSED, **after)], content_rules()
    )
    assert bool(matching.pairs) == is_match


def test_a_pair_that_is_not_eligible_is_no_match():
    assert not match_files([ANALYSED], [ANALYSED], content_rules(lambda *_: False)).pairs


def test_the_track_that_went_missing_last_is_matched_first():
    earlier, later = (replace(ANALYSED, track=at, missing_at=at) for at in (1, 2))
    assert match_files([earlier, later], [ANALYSED], content_rules()).pairs == [(later, ANALYSED)]
