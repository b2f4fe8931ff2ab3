"""Converting lessons' effects from format 1, which stored them as English sentences."""

import re

from .user_data.effects import Effect, to_json


def format_1_effect_as_json(sentence: str) -> str:
    """Return the figures in a sentence as the JSON of an `Effect`. The migration calls this.

    Format 1 left out the tracks that a relearning moved, so its claim that no track followed is
    converted to an unknown number. So are figures that it gave for several lessons together.
    """

    def number_before(phrase: str) -> int | None:
        match = re.search(rf"([\d,]+) {phrase}", sentence)
        return int(match[1].replace(",", "")) if match else None

    if number_before("other lesson"):
        return to_json(Effect())
    followers, misplaced = number_before("similar track"), number_before("filed track")
    return to_json(Effect(followers=followers, misplaced=misplaced or 0))
