"""Turning the stored figures of a lesson's effect into a line of English."""

from ...storage.user_data.effects import Effect
from ...storage.user_data.lessons import Lesson
from ..wording import counted


def effect_in_words(lesson: Lesson, *, brief: bool = False) -> str:
    """Return one line on a lesson's effect. A `brief` one leaves out constraints and weights."""
    text = _what_happened(lesson, brief)
    if not lesson.overruled:
        return text
    if lesson.kind == "place":
        return f"overruled by your folders (`tunetree file` moves a filed track); {text}"
    return f"overruled by your folders or a newer lesson; {text}"


def _what_happened(lesson: Lesson, brief: bool) -> str:
    effect = lesson.effect
    if effect is None:
        return "being applied"
    if not effect.applied:
        return "recorded; it counts once its tracks have been analysed"
    if lesson.kind == "rename":
        return "the name stays"
    text = "; ".join(_clauses(effect, brief))
    if effect.shared_with:
        text = f"with {counted(effect.shared_with, 'other lesson')}: {text}"
    is_rejection = lesson.kind == "move" and lesson.folder is None
    return f"learned “not here”; {text}" if is_rejection else text


def _clauses(effect: Effect, brief: bool) -> list[str]:
    clauses = []
    if effect.constraints is not None and not brief:
        weights = ", ".join(f"{w.facet} {w.before:.1%} → {w.after:.1%}" for w in effect.weights)
        clauses += [f"{counted(effect.constraints, 'constraint')} added", f"weights: {weights}"]
    followers = counted(effect.followers, "similar track") if effect.followers else "no other track"
    clauses.append(f"{followers} followed")
    if effect.misplaced:
        clauses.append(f"{counted(effect.misplaced, 'filed track')} may be misplaced")
    if effect.examples < effect.tracks and not brief:
        clauses.append(f"{effect.tracks} tracks weighed as {effect.examples}")
    return clauses
