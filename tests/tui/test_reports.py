"""Tests of the first run, the status page, the help and the hints."""

import shlex

from tests.tui.driver import SMALL, Driver, browse
from tunetree.library import registry, settings
from tunetree.tui.app import Browser
from tunetree.tui.key_bindings import COMMANDS
from tunetree.tui.pages.tabs import PAGES


async def test_a_first_run_explains_itself_and_asks_until_it_has_a_folder(sandbox):
    async with Browser(None).run_test(size=SMALL) as pilot:
        user = Driver(pilot)
        await user.answer("Which folder holds your music?", "~/no")
        await user.sees("cannot read the folder")
        await user.press("backspace", "backspace", *"Music", "enter")
        await user.sees("Looking for music in ~/Music", "no tracks yet")
    assert registry.remembered_folder() == str(sandbox.root)


async def test_every_key_is_harmless_in_an_empty_library(sandbox):
    async with browse(sandbox, SMALL) as user:
        for key in PAGES:
            await user.press(key, "enter", "a", "j", "escape")
        await user.press("A")
        await user.sees("nothing to ask yet")
        await user.press("1")
        for key in {command.key for command in COMMANDS} - {"", *PAGES}:
            await user.press(key, "escape")
        await user.press("u")
        await user.sees("nothing to undo")


async def test_failed_files_are_listed_with_reasons_and_offline_is_shown(stocked):
    (stocked / "inbox/notes.mp3").write_text("not music")
    stocked.scan()
    reason = stocked.tracks()["inbox/notes.mp3"]["error"]
    async with browse(stocked) as user:
        await user.click("1 failed")
        await user.sees("inbox/notes.mp3", reason[:40], "not running")
        stocked.root.rename(stocked.folder / "unplugged")
        await user.sees("offline")


async def test_help_opens_and_a_theme_chosen_in_the_palette_is_stored(stocked):
    async with browse(stocked, SMALL) as user:
        await user.click("? help")
        await user.sees("Move around", "Teach and file")
        await user.press("escape", "ctrl+p", *"light")
        await user.answer("Light or dark theme")
        await user.until(lambda: settings.load().theme == "tunetree-light")
        await user.press("?", "q")
    assert user.app.return_code == 0
    assert Browser(None).theme == "tunetree-light"


async def test_a_hint_is_shown_whole_below_the_views(stocked):
    hint = f"Try this: mv '{'/a long/path' * 5}' '{'/[b] too' * 8}'"
    async with browse(stocked, SMALL, hint=hint) as user:
        await user.sees("Bar jazz/", "Loud/", "too'")
        pasted = "\n".join(line.strip() for line in user.lines[-4:-2])
        assert shlex.split(pasted.replace("\\\n", "")) == shlex.split(hint)


async def test_a_narrow_status_page_keeps_a_files_name_and_its_whole_reason(stocked):
    broken = stocked / f"inbox/{'a long folder name ' * 3}/東京/broken.mp3"
    broken.parent.mkdir(parents=True)
    broken.write_text("not found")
    stocked.scan()
    async with browse(stocked, SMALL) as user:
        await user.press("S")
        await user.sees("✗ …", "/東京/broken.mp3 ", "or its header is damaged")
