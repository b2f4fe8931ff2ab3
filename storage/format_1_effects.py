"""Converting lessons' effects from format 1, which stored them as English sentences."""

import re

from .user_data.effects import Effect, WeightChange, to_json

_WEIGHT = re.compile(r"(?:: |, )([^:;,]+) ([\d.]+)% → ([\d.]+)%")


def format_1_effect_as_json(sentence: str) -> str:
    """Return the figures in a sentence as the JSON of an `Effect`. The migration calls this."""

    def number(pattern: str) -> int | None:
        """Return the number at the `N` of a phrase in the sentence, or None if it is absent."""
        match = re.search(pattern.replace("N", r"([\d,]+)"), sentence)
        return int(match[1].replace(",", "")) if match else None

    weights = (
        WeightChange(facet, float(before) / 100, float(after) / 100)
        for facet, before, after in _WEIGHT.findall(sentence)
    )
    return to_json(
        Effect(
            applied=not sentence.startswith("recorded"),
            followers=number("N similar track") or 0,
            constraints=number("N constraint"),
            weights=tuple(weights),
            misplaced=number("N filed track") or 0,
            shared_with=number("with N other lesson") or 0,
            tracks=number("N tracks weighed") or 0,
            examples=number("weighed as N") or 0,
        )
    )
