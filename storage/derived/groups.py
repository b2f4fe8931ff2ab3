"""The groups of each view, and the tracks directly in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..database import IN_LIST, Database, decoded, encoded, listed
from . import views

ROOT = 0


@dataclass(frozen=True, slots=True)
class Group:
    id: int
    parent: int | None
    key: str | None
    name: str
    sort_key: str
    folder: int | None = None
    prototype: int | None = None
    path: str | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One level of the way to a group, in a view that follows from the tracks themselves."""

    key: str
    name: str
    sort_key: str
    folder: int | None = None
    path: str | None = None


_COLUMNS = "id, parent_id, key, name, sort_key, folder_id, prototype, path"


def _select(db: Database, sql: str, *parameters: object) -> list[Group]:
    return [
        Group(*row[:7], path=decoded(row[7]))  # type: ignore[misc]
        for row in db.execute(sql, parameters)
    ]


def of_view(db: Database, view: int) -> list[Group]:
    """Return a view's groups, with siblings in the order in which they are shown."""
    sql = f"SELECT {_COLUMNS} FROM groups WHERE view_id = ? ORDER BY sort_key, id"
    return _select(db, sql, view)


def path_to(db: Database, view: int, track: int) -> list[Group]:
    """Return the groups that hold a track, top first, without the root."""
    return _select(
        db,
        f"""WITH RECURSIVE way(group_id, height) AS (
                SELECT group_id, 0 FROM members WHERE track_id = ?2 AND view_id = ?1
                UNION ALL SELECT parent_id, height + 1
                FROM way JOIN groups ON view_id = ?1 AND id = group_id)
            SELECT {_COLUMNS} FROM way CROSS JOIN groups ON view_id = ?1 AND id = group_id
            WHERE id != {ROOT} ORDER BY height DESC""",
        view,
        track,
    )


def sizes(db: Database, view: int) -> dict[int, int]:
    """Return how many tracks lie directly in each group."""
    sql = "SELECT group_id, count(*) FROM members WHERE view_id = ? GROUP BY group_id"
    return dict(db.execute(sql, (view,)))


def tracks_in(db: Database, view: int, groups: Iterable[int]) -> list[int]:
    sql = f"SELECT track_id FROM members WHERE view_id = ? AND group_id {IN_LIST}"
    return db.column(sql, (view, listed(groups)))


def save(db: Database, view: int, groups: Iterable[Group]) -> None:
    db.executemany(
        f"INSERT OR REPLACE INTO groups (view_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                view,
                g.id,
                g.parent,
                g.key,
                g.name,
                g.sort_key,
                g.folder,
                g.prototype,
                encoded(g.path),
            )
            for g in groups
        ],
    )


def delete(db: Database, view: int, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM groups WHERE view_id = ? AND id {IN_LIST}", (view, listed(ids)))


def set_key(db: Database, view: int, group: int, key: str) -> None:
    db.execute("UPDATE groups SET key = ? WHERE view_id = ? AND id = ?", (key, view, group))


def set_members(db: Database, view: int, groups: Mapping[int, int]) -> None:
    """Put tracks in groups, passing over any that has been deleted meanwhile."""
    db.executemany(
        """INSERT INTO members SELECT id, ?1, ?3 FROM tracks WHERE id = ?2
           ON CONFLICT (track_id, view_id) DO UPDATE SET group_id = ?3 WHERE group_id != ?3""",
        [(view, track, group) for track, group in groups.items()],
    )


def drop_missing(db: Database, view: int) -> None:
    db.execute(
        """DELETE FROM members WHERE +view_id = ?
           AND track_id IN (SELECT id FROM tracks WHERE state = 'missing')""",
        (view,),
    )


def set_paths(db: Database, view: int, ways: Mapping[int, Sequence[Step]]) -> None:
    """Put each track at the end of its way, making the groups along it."""
    known: dict[tuple[int, str], int] = {}
    members = {}
    for track, way in ways.items():
        group = ROOT
        for step in way:
            if (group, step.key) not in known:
                known[group, step.key] = _child(db, view, group, step, track)
            group = known[group, step.key]
        members[track] = group
    set_members(db, view, members)


def _child(db: Database, view: int, parent: int, step: Step, track: int) -> int:
    found = db.value(
        "SELECT id FROM groups WHERE view_id = ? AND parent_id = ? AND key = ?",
        (view, parent, step.key),
    )
    group = found or views.take_group_ids(db, view, 1)[0]
    save(
        db,
        view,
        [Group(group, parent, step.key, step.name, step.sort_key, step.folder, track, step.path)],
    )
    return int(group)


def prune(db: Database, view: int) -> None:
    """Delete the groups that have no track anywhere below them."""
    while db.execute(
        f"""DELETE FROM groups WHERE view_id = ?1 AND id != {ROOT}
            AND NOT EXISTS (SELECT 1 FROM members WHERE view_id = ?1 AND group_id = groups.id)
            AND NOT EXISTS (SELECT 1 FROM groups AS child
                            WHERE child.view_id = ?1 AND child.parent_id = groups.id)""",
        (view,),
    ).rowcount:
        pass
