"""Tests of the sentence by which `show` explains a track's group."""

import shutil

TRACK = "inbox/rock5.flac"


def test_lessons_of_another_view_do_not_explain_the_learned_one(inline_children, stocked):
    stocked.run("view", "add", "groove")
    stocked.run("teach", "place", TRACK, "Mine", "--view", "groove")
    stocked.run("teach", "apart", TRACK, "inbox/jazz5.flac", "--view", "groove")
    assert stocked.json("show", TRACK)["why"].startswith("Suggested for Loud")


def test_a_placement_explains_a_group_only_while_its_folder_exists(inline_children, stocked):
    stocked.run("teach", "place", "rock0 OR rock5", "Bar jazz")
    assert stocked.json("show", TRACK)["why"].startswith("You placed it here")
    shutil.rmtree(stocked / "Bar jazz")
    stocked.scan()
    assert stocked.json("show", TRACK)["why"].startswith("Suggested for Loud")
