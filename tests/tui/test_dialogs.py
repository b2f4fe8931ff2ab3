"""Tests of typing, pasting and clicking in dialogs, also ahead of the screen."""

import pytest
from textual import events

from tests.tui.driver import SMALL, browse

pytestmark = pytest.mark.usefixtures("inline_children")


async def test_keys_typed_ahead_reach_each_dialog_in_order_and_are_no_commands(stocked):
    async with browse(stocked, SMALL) as user:
        user.type_ahead("j", "r", *"old", "ctrl+w", *"Qxx", "backspace", "left", *"uq", "enter")
        await user.sees("Bar jazz renamed to Quqx")
        user.type_ahead("P", "j", "enter", "3", "enter")
        await user.sees("─ Like this: ", "3 tracks")


async def test_pasted_lines_become_one_line_without_control_characters(stocked):
    async with browse(stocked, SMALL) as user:
        user.type_ahead("m")
        user.app.post_message(events.Paste("\nlate\tnight\r\n東京\a\n"))
        await user.sees("+ late night 東京\ufffd ")


async def test_marks_outlast_a_cancelled_dialog_and_go_with_an_answered_one(stocked):
    async with browse(stocked, SMALL) as user:
        user.type_ahead("tab", "v", "v", "m", "escape", "e")
        await user.sees("The mood of 2 marked tracks")
        user.type_ahead("enter")
        await user.sees("u undoes")
        assert "marked" not in user.text


async def test_the_digit_after_refused_stars_does_not_switch_the_view(stocked):
    async with browse(stocked, SMALL) as user:
        user.type_ahead("*", "3", "j")
        await user.is_on("Bar jazz")
        await user.sees("─ Learned", "◆ Stars are for tracks")


@pytest.mark.parametrize("page", ["Q", "L"])
async def test_the_columns_that_fit_are_ticked_on_any_page(stocked, page):
    async with browse(stocked, SMALL) as user:
        await user.press(page, "C")
        await user.sees("[✓] Title", "[✓] Artist", "[✓] BPM")


async def test_a_bad_answer_is_explained_in_its_dialog_and_can_be_mended(stocked):
    async with browse(stocked, SMALL) as user:
        user.type_ahead("P", "enter", *"3 bpm:x", "enter")
        await user.sees("How long?", "✗", "give a number")
        user.type_ahead("ctrl+u", *"2 mood:happy", "enter")
        await user.sees("─ From these", " 2 tracks")
        user.type_ahead("escape", "w", "~", "enter")
        await user.sees("Save All tracks as", "✗ ~ is a folder")
        await user.pilot.click(offset=(1, 1))
        await user.stops_seeing("Save All tracks as")


async def test_a_word_after_a_length_is_searched_for_even_if_it_starts_with_m(stocked):
    stocked.move("Loud/rock1.flac", "Loud/mellow.flac")
    stocked.scan()
    async with browse(stocked, SMALL) as user:
        user.type_ahead("P", "enter", *"2 mellow", "enter")
        await user.sees("─ From these", " 1 track,", "Rock 1")
