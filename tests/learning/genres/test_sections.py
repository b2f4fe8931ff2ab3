"""Unfiled tracks are divided by genre, from their tags and from what is heard."""

from dataclasses import replace

import numpy as np
import pytest

from tests.learning.corpora import library, numbered, subset
from tunetree.audio.estimates import SPEECH
from tunetree.audio.models import WORDS
from tunetree.learning.corpus import Answer, GenreEvidence, GenreTags
from tunetree.learning.genres import learn_sections
from tunetree.learning.guessed_folders import GUESS_WEIGHT
from tunetree.learning.hierarchy import MAX_TOP_GROUPS, Section, SectionPlan
from tunetree.learning.pipeline import learn, update

GENRES = ("house", "techno", "deep house", "jazz", "punk", "classical")
HEARD = ("house", "dance", "house", "jazz", "rock", "classical")


def evidence(style, tag=None, keys=GENRES, heard=HEARD):
    """Return evidence in which each style has its word in `heard`, and each row its `tag`."""
    word = np.array(heard)[style]
    words = {other: np.where(word == other, 0.4, 0.02) for other in (*WORDS, SPEECH)}
    return GenreEvidence(GenreTags(keys, np.full(len(style), -1) if tag is None else tag), words)


def on_half(style):
    return np.where(np.arange(len(style)) % 2, style, -1)


def genre_paths(tree):
    """Return for each row the genres of the sections above it, from the top down."""
    plan, paths = SectionPlan.of(tree), []
    for section, parent in zip(plan.sections, plan.parents, strict=True):
        above = paths[parent] if parent >= 0 else ()
        paths.append((*above, section.genre) if section.kind == "genre" else above)
    return [paths[section] if section >= 0 else () for section in plan.of_row]


@pytest.fixture(scope="module")
def music():
    return library(600, len(GENRES), filed=0, contrast=0.9)


def test_without_tags_the_top_groups_are_the_families_that_are_heard(music):
    corpus, style = music
    tree = learn(corpus, None, genres=evidence(style)).tree
    families = np.array(["electronic"] * 3 + ["jazz", "rock", "classical"])
    assert np.mean(np.ravel(genre_paths(tree)) == families[style]) > 0.98
    assert (tree.parent == 0).sum() == 4


def test_tagged_genres_lie_under_their_family_and_untagged_tracks_join_them(music):
    corpus, style = music
    paths = genre_paths(learn(corpus, None, genres=evidence(style, on_half(style))).tree)
    house = ("electronic", "house")
    wanted = [house, ("electronic", "techno"), (*house, "deep house"), *zip(GENRES[3:])]
    right = np.array([path == wanted[s] for path, s in zip(paths, style, strict=True)])
    assert right[1::2].all()
    assert right[::2].mean() > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_tags_change_nothing(music, seed):
    corpus, style = music
    shuffled = evidence(style, np.random.default_rng(seed).permutation(style))
    learned = learn(corpus, None, genres=shuffled)
    assert learned.trusted_genres == ()
    assert genre_paths(learned.tree) == genre_paths(
        learn(corpus, None, genres=evidence(style)).tree
    )


def test_one_tag_that_is_given_at_random_is_passed_over_among_good_ones(music):
    corpus, style = music
    tag = np.where(np.random.default_rng(0).random(len(style)) < 0.2, len(GENRES), style)
    learned = learn(corpus, None, genres=evidence(style, tag, (*GENRES, "blues")))
    assert learned.trusted_genres == GENRES


def test_a_tag_that_all_kinds_of_music_have_is_passed_over(music):
    corpus, style = music
    heard = ("house", "folk", "hip-hop", "jazz", "rock", "classical")
    blues = evidence(style, np.zeros_like(style), ("blues",), heard)
    assert learn(corpus, None, genres=blues).trusted_genres == ()


def test_a_family_that_nobody_has_tagged_does_not_join_the_tagged_ones(music):
    corpus, style = music
    tag = np.where(style < 3, on_half(style), -1)
    paths = genre_paths(learn(corpus, None, genres=evidence(style, tag)).tree)
    assert np.mean([paths[row] == ("jazz",) for row in np.flatnonzero(style == 3)]) > 0.95


def test_many_unrelated_genres_share_at_most_eight_top_groups_which_then_stay():
    corpus, style = library(900, 24, filed=0, contrast=1.0)
    keys = tuple(f"invented{n}" for n in range(24))
    genres = evidence(style, style, keys, ("pop",) * 24)
    tree = numbered(learn(corpus, None, genres=genres).tree)
    assert (tree.parent == 0).sum() == MAX_TOP_GROUPS
    assert genre_paths(tree) == [(keys[s],) for s in style]
    assert np.array_equal(learn(corpus, tree, genres=genres).tree.ids, tree.ids)


def test_a_library_of_one_family_has_its_genres_at_the_top(music):
    corpus, style = subset(music[0], music[1] < 2), music[1][music[1] < 2]
    tree = learn(corpus, None, genres=evidence(style, style)).tree
    assert set(genre_paths(tree)) == {("house",), ("techno",)}


def test_strangers_of_one_family_form_one_group_beside_the_folders(music):
    corpus, style = music
    corpus = replace(corpus, parents=np.full(5, -1), folder=np.where(style < 5, style, -1))
    tree = learn(corpus, None, genres=evidence(style)).tree
    assert list(tree.sections.values()) == [Section("genre", "classical")]


def test_a_lesson_outranks_the_tags_and_survives_a_relearning(music):
    corpus, style = music
    genres = evidence(style, style)
    tree = numbered(learn(corpus, None, genres=genres).tree)
    rows = (int(np.argmax(style == 0)), int(np.argmax(style == 3)))
    learned = learn(replace(corpus, answers=(Answer("together", rows),)), tree, genres=genres)
    assert learned.tree.group[rows[0]] == learned.tree.group[rows[1]]
    assert (learned.tree.ids[learned.tree.group] != tree.ids[tree.group]).sum() == 1


def test_an_arrival_goes_to_the_section_of_its_tag_or_else_of_its_sound(music):
    corpus, style = music
    learned = learn(corpus, None, genres=evidence(style, style))
    rows, tree = np.flatnonzero(style == 3)[:2], numbered(learned.tree)
    tree.group[rows] = -1
    tag = np.full(len(corpus), -1)
    tag[rows[0]] = GENRES.index("punk")
    updated = update(learned.model, corpus, tree, rows, tags=GenreTags(GENRES, tag))
    assert [genre_paths(updated.tree)[row] for row in rows] == [("punk",), ("jazz",)]


def test_a_kind_without_a_folder_is_a_top_group_apart_from_the_strays_of_its_family():
    corpus, style = library(700, 7, filed=0, contrast=0.9)
    genres = evidence(style, heard=("dance",) * 7)
    is_stray = np.arange(len(style)) % 5 == 0
    corpus = replace(corpus, parents=np.full(6, -1))
    plan = learn_sections(corpus, genres, np.where(is_stray | (style == 6), -1, style), None).plan
    section = np.bincount(plan.of_row[style == 6]).argmax()
    assert plan.parents[section] == -1
    assert np.mean(plan.of_row[style == 6] == section) > 0.9
    assert np.mean(style[plan.of_row == section] == 6) > 0.9

    plan = learn_sections(corpus, genres, np.where(is_stray, -1, style), None).plan
    assert plan.sections == (Section("genre", "electronic"),)


def test_a_group_that_the_user_named_takes_its_genre_and_gives_up_any_other(music):
    corpus, style = music
    late_jazz, stray = np.argmax(style == 3), np.argmax(style == 4)
    folder = np.where(style == 3, 0, -1)
    shown = folder.copy()
    folder[late_jazz], shown[[late_jazz, stray]] = -1, (-1, 0)
    weight = np.full(len(style), GUESS_WEIGHT)
    corpus = replace(corpus, parents=np.array([-1]), folder=folder, weight=weight)
    folders = learn_sections(corpus, evidence(style, style), shown, None).folders
    assert np.array_equal(folders == 0, style == 3)


def test_one_placement_in_a_group_that_the_learner_formed_draws_no_other_genre_into_it(music):
    corpus, style = music
    genres = evidence(style, style)
    tree = numbered(learn(corpus, None, genres=genres).tree)
    folder, weight = np.where(style == 0, 0, -1), np.full(len(style), GUESS_WEIGHT)
    placed = np.argmax(style == 1)
    folder[placed], weight[placed] = 0, 3
    corpus = replace(corpus, parents=np.array([-1]), folder=folder, weight=weight)
    assert np.array_equal(learn(corpus, tree, genres=genres).tree.folder_of_rows(), folder)


def test_a_track_that_merely_lay_in_a_reshaped_group_is_never_called_misplaced(music):
    corpus, style = music
    folder = style.copy()
    folder[np.argmax(style == 0)] = 3
    corpus = replace(corpus, parents=np.full(len(GENRES), -1), folder=folder)
    assert len(learn(replace(corpus, weight=np.ones(len(style))), None).misplaced)
    assert not len(learn(replace(corpus, weight=np.full(len(style), GUESS_WEIGHT)), None).misplaced)
