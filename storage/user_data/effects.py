"""What a lesson did to its view, as figures. Front ends put them into words."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from ..database import IN_LIST, Database, to_json_list


@dataclass(frozen=True, slots=True)
class Effect:
    """The measured effect of one lesson on its view. It is stored as JSON under these names.

    An update moves only the neighbours of a lesson's tracks, and the next relearning may move many
    more. Until then the effect is provisional, and has a `tick` and `follower_ids`.
    """

    applied: bool = True  # false while the view has no model, or the tracks are not analysed
    followers: int | None = None  # other tracks that changed group or mood; None if not counted
    into: str | None = None  # the path, at the time, of the user's group that its tracks went into
    misplaced: int = 0  # how many filed tracks seem to belong with the lesson's tracks instead
    tick: int | None = None  # of the update that showed the lesson
    follower_ids: tuple[int, ...] = ()


def to_json(effect: Effect) -> str:
    return json.dumps(asdict(effect))


def from_json(text: str) -> Effect:
    fields = json.loads(text)
    return Effect(**fields | {"follower_ids": tuple(fields["follower_ids"])})


def provisional_lessons(db: Database, view: int, tick: int) -> list[int]:
    """Return the ids of a view's lessons up to `tick` whose effects await a relearning."""
    sql = "SELECT id FROM lessons WHERE view_id = ? AND json_extract(effect, '$.tick') <= ?"
    return db.column(sql, (view, tick))


def save(db: Database, lesson_id: int, effect: Effect) -> None:
    db.execute("UPDATE lessons SET effect = ? WHERE id = ?", (to_json(effect), lesson_id))


def set_overruled(db: Database, view: int, ids: Iterable[int]) -> None:
    """Mark exactly these lessons of a view as overruled, and clear the mark on its others."""
    db.execute(
        "UPDATE lessons SET overruled = NOT overruled"
        f" WHERE view_id = ? AND overruled != (id {IN_LIST})",
        (view, to_json_list(ids)),
    )
