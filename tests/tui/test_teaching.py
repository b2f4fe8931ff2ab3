"""Tests of giving lessons in the browser, and of the pages that show what was learned."""

from tests.tui.driver import SMALL, browse


def lesson_kinds(sandbox):
    return [lesson["kind"] for lesson in sandbox.json("lessons")]


async def test_a_new_group_is_made_renamed_and_turned_into_a_folder(stocked):
    stocked.configure('filing = "move"')
    async with browse(stocked) as user:
        await user.pick("jazz5")
        await user.press("m")
        await user.answer("Move jazz act 5", "Sunday")
        await user.sees("placed in Sunday", "followed")
        assert stocked.places()["inbox/jazz5.flac"] == ("Sunday",)
        await user.press("1")
        await user.sees("─ Sunday")
        await user.press("h", "r")
        await user.answer("Rename the group", "Brunch")
        await user.is_on("Brunch")
        await user.press("f")
        await user.answer("+ Brunch")
        await user.sees("new folder Brunch", "Brunch/")
    assert (stocked / "Brunch/jazz5.flac").exists()


async def test_moving_a_filed_track_offers_to_file_it(stocked):
    stocked.configure('filing = "move"')
    async with browse(stocked) as user:
        await user.pick("jazz0")
        await user.press("m")
        await user.answer("Move jazz act 0", "loud")
        await user.answer("File it there")
        await user.sees("Moved 1 track to Loud")
    assert stocked.moves() == [(["Loud/jazz0.flac"], "Bar jazz", "Loud")]


async def test_a_mood_is_corrected_listed_and_forgotten(stocked):
    original_mood = stocked.tracks()["Loud/rock1.flac"]["mood"]["name"]
    mood, keys = ("calm", "G") if original_mood != "calm" else ("happy", "")
    async with browse(stocked, SMALL) as user:
        await user.pick("rock1")
        await user.press("e")
        await user.answer("The mood of", keys)
        await user.is_on(mood)
        await user.press("L")
        await user.is_on(f"mood is {mood}")
        await user.press("delete")
        await user.answer("Forget this lesson?")
        assert lesson_kinds(stocked) == ["mood"]
        await user.press("delete")
        await user.answer("Forget this lesson?", "j")
        await user.sees("No lessons yet")
        await user.press("escape")
        await user.is_on(original_mood)


async def test_an_answer_by_ear_is_a_lesson_about_the_chosen_pair(stocked):
    async with browse(stocked) as user:
        await user.press("A")
        await user.is_on("a and b")
        await user.press("j")
        pair = [title.strip() for title in user.cursor.removeprefix("a and c").split("+")]
        await user.press("enter")
        await user.sees("is closer to")
        (lesson,) = stocked.json("lessons")
        titles = {track["path"]: track["title"] for track in stocked.tracks().values()}
        assert [titles[path] for path in lesson["tracks"][:2]] == pair
        await user.press("u")
        await user.sees("Forgot")
    assert lesson_kinds(stocked) == []


async def test_not_this_takes_a_track_off_the_similar_list(stocked):
    async with browse(stocked) as user:
        await user.pick("jazz0")
        await user.press("s")
        await user.sees("Like jazz act 0", "20 tracks")
        nearest = user.cursor[2:9]
        await user.press("-")
        await user.sees("less like", "19 tracks")
        assert nearest not in user.cursor
    assert lesson_kinds(stocked) == ["feedback"]


async def test_the_mood_map_picks_the_tracks_under_its_lens(stocked):
    async with browse(stocked) as user:
        await user.press("M")
        await user.sees("Mood map", "tense", "happy", "sad", "calm")
        mood_map = user.app.main_screen.page.map
        await user.until(lambda: any("•" in line for line in user.lines))
        y, line = next((y, line) for y, line in enumerate(user.lines) if "•" in line)
        await user.pilot.click(offset=(line.index("•"), y))
        expected = [track["title"] for track in stocked.tracks(mood_map.lens_query).values()]
        assert 0 < len(expected) < 21
        await user.sees(f"─ {len(expected)} track", *expected)


async def test_taste_shows_weights_accuracy_and_what_is_misplaced(stocked):
    stocked.configure('filing = "move"')
    stocked.add("Bar jazz/stray.flac", "rock", title="Stray", artist="Lost")
    stocked.scan()
    async with browse(stocked, SMALL) as user:
        await user.press("T")
        await user.sees("style", "━", "% of first suggestions are right")
        await user.is_on("Stray")
        await user.press("a")
        await user.sees("Moved 1 track to Loud")
    assert (stocked / "Loud/stray.flac").exists()


async def test_a_group_is_split_moved_and_merged_with_keys(stocked):
    stocked.run("teach", "place", stocked / "inbox/jazz5.flac", "Sunday")
    async with browse(stocked, SMALL) as user:
        await user.sees("Sunday")
        await user.press("z", "G")
        await user.is_on("Sunday")
        await user.press("U")
        await user.answer("Put Sunday under", "loud")
        await user.sees("Loud › Sunday", "1 track · jazz act 5")
        await user.press("J")
        await user.answer("Merge Sunday with", "loud")
        await user.sees("Sunday merged with Loud")
        await user.is_on("Loud")
        await user.press("K")
        await user.answer("Split Loud")
        await user.sees("Loud split into")
    assert lesson_kinds(stocked) == ["place", "regroup", "merge", "split"]
