"""Turning the stored figures of a lesson's effect into a line of English."""

from ...storage.user_data.effects import Effect
from ...storage.user_data.lessons import Lesson
from ..wording import counted


def effect_in_words(lesson: Lesson, group: str) -> str:
    """Return one line on a lesson's effect, such as "156 tracks followed it into Jazz".

    `group` is the present path of the group that the lesson leads to, or "" if it names none.
    """
    if not lesson.overruled:
        return _what_happened(lesson, group)
    if lesson.kind == "place":
        return "overruled, since a track stays in its taste folder; `tunetree file` moves it"
    return "overruled by your folders or a newer lesson"


def _what_happened(lesson: Lesson, group: str) -> str:
    effect = lesson.effect
    if effect is None:
        return "being applied"
    if lesson.kind == "rename":
        return "the name stays"
    if not effect.applied:
        return "recorded; it counts once its tracks have been analysed"
    is_rejection = lesson.kind == "move" and lesson.folder is None
    clauses = ["learned “not here”"] if is_rejection else []
    if effect.followers is not None:
        clauses.append(_followers(lesson, effect, group))
    if effect.misplaced:
        clauses.append(f"{counted(effect.misplaced, 'filed track')} may be misplaced")
    return "; ".join(clauses) or "learned"


def _followers(lesson: Lesson, effect: Effect, group: str) -> str:
    if not effect.followers:
        return "no other track followed" + ("" if effect.tick is None else " so far")
    if effect.into is None:
        return f"{counted(effect.followers, 'other track')} followed"
    pronoun = "it" if len(lesson.tracks) == 1 else "them"
    return f"{counted(effect.followers, 'track')} followed {pronoun} into {group or effect.into}"
