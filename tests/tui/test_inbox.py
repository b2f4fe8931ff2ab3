"""Tests of filing tracks from the inbox page."""

import pytest

from tests.filing_support import album, first_day, listing
from tests.tui.driver import SMALL, browse
from tunetree.library import settings


def unfiled(sandbox):
    return sorted(path.name for path in (sandbox / "inbox").glob("*.flac"))


async def test_the_first_filing_asks_and_then_one_key_files_each_track(stocked):
    async with browse(stocked, SMALL) as user:
        await user.press("i")
        await user.sees("6 tracks, surest first", " a  ", "like its")
        assert " 0%" not in user.text
        await user.press("a")
        await user.answer("From now on")
        await user.sees("Moved 1 track", "followed", "u undoes")
        assert "constraints" not in user.text
        await user.press(*"aaaaa")
        await user.sees("Nothing waits")
        await user.press("q")
    assert (stocked.json("filing")["mode"], settings.load().filing) == ("move", None)
    assert unfiled(stocked) == []
    assert (stocked / "Bar jazz/jazz5.flac").exists()
    assert (stocked / "Dance/House/house6.flac").exists()


async def test_a_skipped_track_stays_and_an_undone_one_comes_back_under_the_cursor(stocked):
    stocked.configure('filing = "move"')
    before = unfiled(stocked)
    async with browse(stocked, SMALL) as user:
        await user.press("i")
        await user.sees("6 tracks")
        skipped = user.cursor.split("→")[0]
        await user.press("j")
        name = user.cursor.split("→")[0]
        await user.press("a")
        await user.sees("Moved 1 track", "inbox 5", skipped)
        assert name not in user.text
        await user.press("u")
        await user.sees("Undid the filing of 1 track")
        await user.is_on(name)
    assert unfiled(stocked) == before


async def test_a_suggested_folder_that_was_just_renamed_is_filed_under_its_new_name(stocked):
    stocked.configure('filing = "move"')
    for path in (stocked / "inbox").glob("[hr]*"):
        path.unlink()
    stocked.scan()
    async with browse(stocked, SMALL) as user:
        await user.press("i")
        await user.is_on("Bar jazz/")
        stocked.move("Bar jazz", "Lounge")
        await user.press("a")
        await user.sees("Moved 1 track to Lounge")
    assert not (stocked / "Bar jazz").exists()
    assert [move[1:] for move in stocked.moves()] == [("inbox", "Lounge")]


async def test_a_new_folder_can_be_named(stocked):
    stocked.configure('filing = "move"')
    async with browse(stocked) as user:
        await user.press("i")
        await user.sees("6 tracks")
        await user.press("f")
        await user.answer("% sure", "Dance/Quiet")
        await user.sees("Moved 1 track to the new folder Dance/Quiet", "5 tracks, surest first")
    assert len(list((stocked / "Dance/Quiet").iterdir())) == 1


@pytest.mark.parametrize(
    ("mode", "reported", "files"), [("copy", "Copied", 22), ("never", "Placed", 21)]
)
async def test_filing_without_moving_also_empties_the_inbox(stocked, mode, reported, files):
    stocked.configure(f'filing = "{mode}"')
    async with browse(stocked) as user:
        await user.press("i")
        await user.sees("6 tracks")
        await user.press("a")
        await user.sees(f"{reported} 1 track", "inbox 5", "5 tracks, surest first")
    assert len(unfiled(stocked)) == 6
    assert len(list(stocked.root.rglob("*.flac"))) == files


async def test_a_taken_name_is_reported_and_nothing_is_overwritten(stocked):
    stocked.configure('filing = "move"')
    existing = stocked.add("Loud/jazz5.flac", "rock").read_bytes()
    async with browse(stocked) as user:
        await user.pick("inbox/jazz5")
        await user.press("f")
        await user.answer("File jazz act 5", "loud")
        await user.sees("✗ jazz5.flac stayed")
    assert (stocked / "Loud/jazz5.flac").read_bytes() == existing
    assert "jazz5.flac" in unfiled(stocked)


async def test_the_page_leaves_out_the_catalog_and_files_a_compilation_whole(stocked):
    stocked.configure('filing = "move"')
    for path in (stocked / "inbox").iterdir():
        path.unlink()
    album(stocked, "Trio/Red", "Trio", "Red")
    album(stocked, "inbox/dl", ["A", "B", "C"], "Mix", names="123", extras=["cover.jpg"])
    (stocked / "inbox/dl/4.flac").write_text("broken")
    stocked.scan()
    contents = listing(stocked, "inbox/dl")
    async with browse(stocked) as user:
        await user.press("i")
        await user.sees("inbox 4", "Mix (4 tracks)", "4 tracks, surest first")
        await user.press("a")
        await user.sees("Moved 4 tracks", "Nothing waits")
    assert listing(stocked, "Bar jazz/dl") == contents


async def test_one_key_makes_an_offered_folder_on_the_first_day(sandbox):
    first_day(sandbox).configure('filing = "move"')
    async with browse(sandbox, SMALL) as user:
        await user.press("i")
        await user.sees("new folders and surest first", " N  ", "a new folder, for")
        await user.sees("N new folder  f elsewhere")
        await user.press("a")
        await user.sees("Press N to make the folder")
        name = user.cursor.split("new folder ")[1].split("/")[0]
        await user.press("a", "N")
        await user.sees(f"to the new folder {name}")
        assert " 0%" not in user.text
    assert [to for _, _, to in sandbox.moves()] == [name]


async def test_rows_keep_their_order_when_a_relearning_changes_their_confidence(stocked):
    def names(user):
        return [line.split("→")[0].strip("│▌ ") for line in user.lines if " → " in line[:110]]

    def by_confidence():
        return [row["path"] for row in stocked.json("suggest")]

    async with browse(stocked) as user:
        await user.press("i")
        await user.sees("6 tracks")
        listed, ranked = names(user), by_confidence()
        for n in range(3):
            stocked.move(f"Bar jazz/jazz{n}.flac", f"Loud/jazz{n}.flac")
        stocked.add("inbox/late.flac", "house", title="Latecomer")
        stocked.scan()
        assert [path for path in by_confidence() if path in ranked] != ranked
        await user.sees("7 tracks")
        assert names(user)[:7] == [*listed, "Latecomer"]
