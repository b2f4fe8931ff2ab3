"""Tests of making and editing a DJ set in the browser."""

import re
from contextlib import closing

from tests.tui.driver import SMALL, browse
from tunetree.integrations.m3u import read_playlist
from tunetree.library import open_library
from tunetree.library.exchange.dj_sets import SetMaker
from tunetree.library.exchange.playlists import PlaylistOptions


async def test_a_set_is_edited_reshaped_left_and_saved(sandbox, inline_children):
    tags = [(120, "8A"), (61, "9A"), (122, "9A"), (121, "9A"), (123, "10A"), (122, "2B")]
    for n, (bpm, key) in enumerate(tags):
        sandbox.add(
            f"{n}.flac", "house", title=f"Tune{n}", artist=f"A{n}", bpm=bpm, initial_key=key
        )
    sandbox.scan()

    def listed():
        return "".join(re.findall(r"(?m)^│[▌ ]. Tune(\d)", user.text))

    async def edit(*keys):
        before = listed()
        await user.press(*keys)
        await user.until(lambda: listed() != before)
        return listed()

    async with browse(sandbox, SMALL) as user:
        await user.pick("tune0")
        await user.press("P")
        await user.answer("A playlist from", "", "down")
        await user.answer("How long?", "4 -bpm:123")
        await user.sees("DJ set (4 tracks", "pinned", "120 BPM", "A minor", "of 10", "half")
        await user.press("?")
        await user.sees("On this page", "a      Add")
        await user.press("escape", "j", "r")
        await user.sees("no other track mixes with both neighbours")
        made = listed()
        player = user.app.main_screen.session.player
        player.add(user.app.main_screen.session.dj_set.current.ids, next_up=False)
        assert await edit("}") == made[0] + made[2] + made[1] + made[3]
        await user.pilot.pause()
        assert "no other track mixes" not in user.text
        await user.is_on(f"Tune{made[1]}")
        assert await edit("u") == made
        assert await edit("v", "v", "{") == made[1:3] + made[0] + made[3]
        assert await edit("u") == made
        assert await edit("X") == made[::3]
        assert await edit("u") == made
        await user.press("g", "j")
        assert await edit("X") == made[0] + made[2:]
        assert await edit("r") == made[:2] + made[3]
        assert await edit("a") == made
        await user.press("}")
        assert list(player.queue.tracks) == user.app.main_screen.session.dj_set.current.ids
        await user.press("u")
        await user.press("b", "c")
        await user.answer("The shape of the set", "", "down")
        await user.sees("0:12, rise)")
        assert (listed()[::2], user.text.count("pinned")) == (made[::2], 2)

        await user.press("c")
        await user.sees("▌Rise")
        await user.press("escape")

        shaped = listed()
        await user.press("escape", "P")
        await user.answer("Back to the DJ set", "", "G")
        await user.sees("0:12, rise)")
        await user.press("E")
        await user.answer("Save DJ set", "~/set.m3u8")
        await user.sees("Wrote 4 tracks")
        await user.press("escape", "P")
        await user.answer("A playlist from", "", "down")
        await user.answer("How long?", "60m")
        await user.sees("The set ends early")
    assert "".join(path.stem for path in read_playlist(sandbox.folder / "set.m3u8")) == shaped
    assert sandbox.json("lessons") == []


def test_a_set_keeps_the_length_that_it_has_grown_to_when_it_is_reshaped(sandbox, inline_children):
    for n in range(4):
        sandbox.add(f"{n}.flac", "house", title=f"Tune{n}", bpm=120 + n, initial_key="8A")
    sandbox.scan()
    with closing(open_library()) as library:
        maker = SetMaker(library, PlaylistOptions(count=2))
        assert len(maker.remake(maker.insert(maker.make(), 1), "rise").tracks) == 3
