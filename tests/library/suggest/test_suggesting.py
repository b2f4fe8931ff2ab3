"""Tests of the reasons for suggestions, of new folders, and of what a lesson says it did."""

import re
from contextlib import closing

import pytest

from tests.filing_support import album, first_day
from tunetree.library import open_library
from tunetree.library.suggest import suggesting
from tunetree.library.suggest.common_traits import CommonTraits
from tunetree.storage.queries.folder_contents import TrackTraits

pytestmark = pytest.mark.usefixtures("inline_children")


def offers(sandbox):
    """Return the paths of the tracks for which each new folder is offered, by its name."""
    offered = sandbox.json("suggest", "--new-folders")
    return {offer["name"]: list(map(sandbox.relative, offer["tracks"])) for offer in offered}


def first_reason(sandbox, query):
    return sandbox.json("suggest", query)[0]["folders"][0]["reason"]


def test_a_new_folder_is_offered_on_the_first_day_and_made_only_on_request(sandbox):
    name, paths = next(iter(offers(first_day(sandbox)).items()))
    assert len({path[:10] for path in paths}) == 1  # They are of one style.
    assert sandbox.json("suggest") == []
    assert f"New folder {name}, for {len(paths)} tracks: most are tagged" in sandbox.run("suggest")
    sandbox.run("file", "--suggested", "--min-confidence", 0)
    assert [path.name for path in sandbox.root.iterdir()] == ["inbox"]
    assert "`tunetree suggest`" in sandbox.refusal("file", "--new-folder", "Polka")

    sandbox.run("file", "--new-folder", name.upper())
    assert sorted(f"inbox/{path.name}" for path in (sandbox / name).iterdir()) == sorted(paths)
    assert len(sandbox.tracks("is:filed")) == len(paths)
    sandbox.run("undo")
    assert not (sandbox / name).exists()

    # A name that is taken, in any letter case, is not offered.
    name = next(iter(offers(sandbox)))
    (sandbox / name.lower()).mkdir()
    assert name not in offers(sandbox)
    sandbox.run("file", "--new-folder", f"{name} 2", "--to", "Mine")
    assert list((sandbox / "Mine").iterdir())


def test_a_lesson_counts_the_followers_of_the_first_folder_and_of_the_relearning(sandbox):
    def followers():
        shown = [path for path, names in sandbox.places().items() if names[:1] == ("Jazz",)]
        return sum(path.startswith("inbox/") for path in shown)

    tracks = [f"inbox/jazz{n}.flac" for n in range(4)]
    message = first_day(sandbox).json("file", *tracks, "--to", "Jazz")["message"]
    assert re.search(rf": {followers()} tracks? followed them into Jazz$", message)
    sandbox.add("inbox/late.flac", "jazz", title="Late")
    sandbox.scan()
    count = followers() - (sandbox.places()["inbox/late.flac"][:1] == ("Jazz",))
    assert re.match(rf"{count} tracks? followed them into", sandbox.json("lessons")[0]["effect"])
    sandbox.move("Jazz", "Lounge")
    sandbox.scan()
    assert sandbox.json("lessons")[0]["effect"].endswith("followed them into Lounge")


def test_a_reason_names_two_tracks_and_only_what_is_true_of_the_folder(stocked):
    stocked.add("inbox/twin.flac", "jazz", title="Twin", artist="jazz act 1", bpm=122)
    stocked.add("inbox/slow.flac", "jazz", title="Slow", artist="rock act 1", bpm=70)
    stocked.scan()
    assert re.match(
        r"the same artist is there; like its “Jazz \d” and “Jazz \d”; 122 BPM.*, as most there",
        first_reason(stocked, "title:twin"),
    )
    (jazz,) = (
        folder["reason"]
        for folder in stocked.json("suggest", "title:slow")[0]["folders"]
        if folder["folder"].endswith("jazz")
    )
    assert "BPM" not in jazz
    assert "artist" not in jazz
    assert " 0%" not in stocked.run("suggest")


def test_a_group_that_the_user_named_is_not_passed_off_as_a_folder(stocked):
    stocked.add("inbox/keys.flac", "piano", title="Keys", artist="pianist")
    stocked.add("inbox/pedal.flac", "piano", title="Pedal", artist="pianist")
    stocked.scan()
    stocked.run("teach", "place", "inbox/keys.flac", "Sundays")
    listed = stocked.run("suggest", "pedal")
    assert "%  Sundays  the same artist is there; like its “Keys”" in listed
    assert not re.search("folder|filed", listed)
    assert "%  Bar jazz/  " in stocked.run("suggest", "jazz5")


def test_an_album_is_listed_once_with_the_confidence_by_which_it_is_filed(stocked):
    album(stocked, "inbox/Blue", "Trio", "Blue", names=("CD1/01", "CD1/02", "CD2/01"))
    album(stocked, "inbox", "Trio", "Loose", names=("a", "b"))
    stocked.scan()
    assert len(stocked.json("suggest", "trio")) == 5
    headings = re.findall(r"(?m)^(\S.*)\n +(\d+)%", stocked.run("suggest", "trio"))
    percent = {heading: int(number) for heading, number in headings}
    assert percent.keys() == {"inbox/Blue (3 tracks)", "inbox/a.flac and 1 more of its album"}
    for margin in (-1, 1):
        least = min(1, (percent["inbox/Blue (3 tracks)"] + margin) / 100)
        plan = stocked.run("file", "--suggested", "--dry-run", "--min-confidence", least)
        assert ("inbox/Blue/" in plan) == (margin < 0)


def test_a_track_that_has_left_the_folder_is_not_named_as_being_in_it(stocked):
    number = re.search(r"“Jazz (\d)”", first_reason(stocked, "jazz5"))[1]
    (stocked / f"Bar jazz/jazz{number}.flac").unlink()
    stocked.run("file", "inbox/rock5.flac", "--to", "Loud")  # This scans, and does not relearn.
    assert f"“Jazz {number}”" not in first_reason(stocked, "jazz5")


def test_a_subfolder_is_suggested_explained_and_filed_in_before_its_parent(stocked):
    for n in range(3):
        stocked.add(f"Dance/Rave/{n}.flac", "rock", title=f"Rave {n}", artist=f"raver {n}")
    stocked.scan()
    first, second = stocked.json("suggest", "house5")[0]["folders"][:2]
    assert [stocked.relative(one["folder"]) for one in (first, second)] == ["Dance/House", "Dance"]
    assert first["confidence"] < second["confidence"]
    assert "Suggested for Dance/House" in stocked.run("show", stocked / "inbox/house5.flac")
    stocked.run("file", "--suggested", "--min-confidence", 0.5)
    assert (stocked / "Dance/House/house5.flac").exists()


def test_bulk_filing_takes_a_placed_track_but_not_the_tracks_of_a_renamed_group(sandbox):
    group = first_day(sandbox).places()["inbox/jazz0.flac"][0]
    sandbox.run("teach", "rename", group, "Evening")
    sandbox.run("teach", "place", sandbox / "inbox/jazz1.flac", "Evening")
    assert first_reason(sandbox, "jazz0") == "it was there when you named or reshaped a group"
    assert first_reason(sandbox, "jazz1") == "you put it there"
    sandbox.run("file", "--suggested")
    filed = {path.name for path in (sandbox / "Evening").iterdir()}
    assert "jazz1.flac" in filed
    assert "jazz0.flac" not in filed


def test_most_means_over_half_of_all_tracks_and_over_two_thirds_of_a_sample():
    jazz, other = TrackTraits(120, ("Jazz",), (), None), TrackTraits(None, (), (), None)

    def shared(count, *, is_sample):
        tracks = [jazz] * count + [other] * (6 - count)
        return CommonTraits.of(tracks, is_sample=is_sample).shared_with(jazz)

    assert shared(4, is_sample=False) == shared(5, is_sample=True) == ["tagged Jazz", "120 BPM"]
    assert shared(3, is_sample=False) == shared(4, is_sample=True) == []


@pytest.mark.parametrize(
    ("styles", "of_one", "of_most"),
    [
        (("rock",), [], []),
        (("instrumental", "rock", "piano"), ["sounds like piano"], ["sound like piano"]),
        (("rock", "instrumental"), ["sounds instrumental"], ["sound instrumental"]),
        (("male vocals",), ["has male vocals"], ["have male vocals"]),
    ],
)
def test_a_reason_gives_the_style_that_adds_most_to_the_tag(styles, of_one, of_most):
    track = TrackTraits(None, ("Rock",), styles, None)
    common = CommonTraits.of([track] * 2, is_sample=False)
    assert common.shared_with(track) == ["tagged Rock", *of_one]
    assert common.phrases() == ["are tagged Rock", *of_most]


def test_a_large_inbox_is_counted_without_its_list_only_once_folders_are_suggested(
    sandbox, monkeypatch
):
    monkeypatch.setattr(suggesting, "LARGE_INBOX", 0)
    name = next(iter(offers(first_day(sandbox))))
    with closing(open_library(str(sandbox.root))) as library:
        for _ in range(2):
            listed = sum(len(row.tracks) for row in suggesting.inbox(library))
            assert suggesting.inbox_size(library) == listed > 0
            sandbox.attempt("file", "--new-folder", name)
