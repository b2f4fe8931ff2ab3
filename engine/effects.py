"""Saying what a lesson did."""

import re
from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def followed(count: int) -> str:
    return f"{counted(count, 'similar track')} followed" if count else "no other track followed"


def reweighed(before: Mapping[str, float], after: Mapping[str, float]) -> str:
    """Name the facets whose weights changed most."""
    facets = sorted(after, key=lambda name: -abs(after[name] - before.get(name, 0)))[:3]
    return ", ".join(f"{name} {before.get(name, 0):.1%} → {after[name]:.1%}" for name in facets)


def summary(
    *,
    constraints: int,
    before: Mapping[str, float],
    after: Mapping[str, float],
    followers: int,
    misplaced: int,
    others: int,
) -> str:
    parts = [f"{counted(constraints, 'constraint')} added"]
    parts += [f"weights: {reweighed(before, after)}", followed(followers)]
    if misplaced:
        parts.append(f"{counted(misplaced, 'filed track')} may be misplaced")
    text = "; ".join(parts)
    return f"with {counted(others, 'other lesson')}: {text}" if others else text


def gist(text: str) -> str:
    """Return text that holds a `summary` without its figures, which leaves what happened."""
    return re.sub(
        r"[\d,]+ constraints? added; weights: [^;]*; |; \d+ tracks weighed as \d+", "", text
    )
