"""What a lesson did to its view, as figures. Front ends put them into words."""

import json
from dataclasses import asdict, dataclass


@dataclass(frozen=True, slots=True)
class WeightChange:
    """A facet's share of the similarity, from 0 to 1, before and after a lesson."""

    facet: str
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Effect:
    """The measured effect of one lesson on its view. It is stored as JSON under these names."""

    applied: bool = True  # false if the view had no model yet, so the lesson was only recorded
    followers: int = 0  # how many other tracks changed their group or mood because of it
    constraints: int | None = None  # how many it added; None for a correction of mood
    weights: tuple[WeightChange, ...] = ()  # the largest changes
    misplaced: int = 0  # how many filed tracks seem to belong with the lesson's tracks instead
    shared_with: int = 0  # how many other lessons were applied with it and share these figures
    tracks: int = 0  # how many tracks a move had
    examples: int = 0  # how many examples those tracks count as, where an album is one


def to_json(effect: Effect) -> str:
    return json.dumps(asdict(effect))


def from_json(text: str) -> Effect:
    fields = json.loads(text)
    fields["weights"] = tuple(WeightChange(**change) for change in fields["weights"])
    return Effect(**fields)
