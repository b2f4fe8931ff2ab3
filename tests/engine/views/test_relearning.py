"""A lesson that arrives while a view is being relearned is applied again with the new model."""

import shutil
from contextlib import closing

import pytest

from tunetree.engine.options import Options
from tunetree.engine.views import stale_views
from tunetree.engine.views.relearning import relearn
from tunetree.learning import pipeline
from tunetree.library import open_library
from tunetree.storage.derived import views

TRACK = "inbox/jazz5.flac"


@pytest.mark.parametrize("group", ["Loud", "Party"], ids=["a taste folder", "a new group"])
def test_a_lesson_given_during_a_relearning_is_replayed_on_the_new_model(
    stocked, monkeypatch, group
):
    learn = pipeline.learn

    def learn_while_the_user_teaches(*arguments, **options):
        stocked.run("teach", "place", stocked / TRACK, group)
        assert stocked.places()[TRACK][0] == group
        return learn(*arguments, **options)

    assert stocked.places()[TRACK][0] == "Bar jazz"
    monkeypatch.setattr(pipeline, "learn", learn_while_the_user_teaches)
    with closing(open_library()) as library:
        old_file = library.view("learned").vector_file
        relearn(library.state_dirs, Options(), [views.LEARNED])

        assert library.view("learned").vector_file not in (None, old_file)
        assert stocked.places()[TRACK][0] == group
        # The new model was fitted without the lesson, so another relearning is due.
        stale = stale_views(library.db, library.state_dirs)
        assert [view.name for view in stale] == ["learned"]


def test_a_group_that_is_named_during_a_relearning_keeps_its_id(stocked, monkeypatch):
    for folder in ("Dance", "Bar jazz", "Loud"):
        stocked.run("folder", stocked / folder, "--role", "inbox")
    learn, group = pipeline.learn, stocked.json("tree")["children"][0]["id"]

    def learn_while_the_user_teaches(*arguments, **options):
        stocked.run("teach", "rename", group, "Mine")
        return learn(*arguments, **options)

    monkeypatch.setattr(pipeline, "learn", learn_while_the_user_teaches)
    with closing(open_library()) as library:
        relearn(library.state_dirs, Options(), [views.LEARNED])
    assert {top["name"]: top["id"] for top in stocked.json("tree")["children"]}["Mine"] == group


def test_a_corrected_mood_spreads_again_after_the_view_had_no_model(inline_children, stocked):
    def sad_tracks():
        return {path for path, names in stocked.places("mood").items() if names[0] == "sad"}

    uncorrected = sad_tracks()
    stocked.run("teach", "mood", "inbox/house5.flac", "sad")
    corrected = sad_tracks()
    assert len(corrected - uncorrected) > 1
    shutil.rmtree(stocked.folder / "cache")
    stocked.move("Dance", "Club")
    stocked.scan()
    assert sad_tracks() == {path.replace("Dance", "Club") for path in corrected}
