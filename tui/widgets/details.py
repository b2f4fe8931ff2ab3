"""All that is known about the track or the group under the cursor."""

import asyncio
from collections.abc import Iterator

from textual.app import ComposeResult
from textual.widget import Widget

from ...library import Library, Track
from ...library.browse import browsing, similarity
from ...library.browse.hierarchies import Hierarchy, Node
from ...library.wording import camelot, clock, counted
from .. import styled
from ..session import Selection, Session
from ..threads import latest
from .card import BLANK, Card, Entry, labelled, prose

NEIGHBOURS = 10
# The cursor must rest this long before its track is compared with all others.
REST_S = 0.15
MOOD_SAMPLE = 100  # tracks, which is enough to draw each mood's share to a cell or two
_LABEL, _BAR = 9, 24
_STRIP = 9  # lines, at most, when the details lie below the lists


class Details(Widget):
    def __init__(self, session: Session) -> None:
        super().__init__(classes="pane")
        self.session = session
        self._facts, self._relations = Card(id="facts"), Card(id="relations")
        self._subject: Track | Selection | None = None
        self._compared: int | None = None  # the track whose neighbours are shown

    def compose(self) -> ComposeResult:
        yield self._facts
        yield self._relations

    def describe(self, subject: Track | Selection | None) -> None:
        self._subject = subject
        self._renew()

    def on_resize(self) -> None:
        self._renew()

    def on_show(self) -> None:
        self._renew()

    @latest
    async def _renew(self) -> None:
        session, subject = self.session, self._subject
        if not self.display:
            return
        if isinstance(subject, Track):
            await self._describe_track(subject)
        elif subject and subject.group:
            ids = list(await session.ids(subject))
            self._fill("Group", *await session.read(_group, session.library, *subject.group, ids))
        else:
            self._fill("", [], [])

    def _fill(self, title: str, facts: list[Entry], relations: list[Entry]) -> None:
        self._compared = None
        if self.border_title != title:
            self.border_title = title
            self.set_class(title == "Group", "-group")
        self._facts.show(facts)
        self._relations.show(relations)

    async def _describe_track(self, track: Track) -> None:
        session, library = self.session, self.session.library
        roomy = self.size.height > _STRIP
        facts, places = await session.read(
            lambda: (list(_facts(library, track, roomy)), list(_places(library, track, roomy)))
        )
        if self._compared == track.id:  # its neighbours stay until the new ones are known
            self._facts.show(facts)
        else:
            self._fill("Track", facts, places)
        if track.has_features and track.state == "analysed" and await session.comparable():
            await asyncio.sleep(REST_S)
            near = await session.think(
                similarity.similar, library, [track], count=NEIGHBOURS, view=session.view
            )
            places += [BLANK] * roomy
            for rank, (other, _) in enumerate(near):
                names = styled.dotted((other.title, styled.PLAIN), (other.artist, styled.FAINT))
                places.append(labelled("" if rank else "nearest", _LABEL, *names))
        self._relations.show(places)
        self._compared = track.id


def _facts(library: Library, track: Track, roomy: bool) -> Iterator[Entry]:
    sign, style = styled.mark(track)
    yield Entry([(track.title, styled.STRONG)], (f"{sign} ", style), lines=1 + roomy)
    credits = (track.artist, track.album or "", str(track.year or ""))
    if any(credits):
        yield Entry(styled.dotted(*((text, styled.SOFT) for text in credits)), lines=1 + roomy)
    yield from [BLANK] * roomy
    yield Entry(
        styled.dotted(
            (f"{track.bpm:.0f} BPM" if track.bpm else "", styled.PLAIN),
            (f"{track.key} ({camelot(track.key)})" if track.key else "", styled.PLAIN),
            (track.mood.name, styled.MOODS[track.mood.name]) if track.mood else ("", styled.PLAIN),
            (clock(track.duration), styled.SOFT),
        )
    )
    if track.words:
        yield prose(", ".join(track.words), styled.BRAND, lines=1 + roomy)
    yield from [BLANK] * roomy
    yield prose(browsing.why(library, track), lines=4 if roomy else 3)
    if roomy:
        yield prose(track.path.removeprefix(f"{library.root}/"), styled.FAINT, lines=2)


def _places(library: Library, track: Track, roomy: bool) -> Iterator[Entry]:
    for view, names in browsing.group_paths(library, track.id).items():
        yield labelled(view, _LABEL, (" › ".join(names) or "–", styled.PLAIN), lines=1 + roomy)


def _group(
    library: Library, tree: Hierarchy, node: Node, ids: list[int]
) -> tuple[list[Entry], list[Entry]]:
    character = browsing.summarise_group(library, ids)
    parts = counted(len(node.children), "group") if node.children else ""
    facts = [
        prose(
            " › ".join(step.name for step in node.path_from_root()) or "All tracks",
            styled.STRONG,
            lines=1,
        ),
        Entry(styled.dotted((counted(node.size, "track"), styled.SOFT), (parts, styled.SOFT))),
    ]
    if character.words:
        facts.append(
            labelled("sounds", _LABEL, (", ".join(character.words), styled.BRAND), lines=2)
        )
    if character.slowest and character.fastest:
        tempos = dict.fromkeys(f"{bpm:.0f}" for bpm in (character.slowest, character.fastest))
        facts.append(labelled("tempo", _LABEL, (f"mostly {'–'.join(tempos)} BPM", styled.PLAIN)))
    facts += [
        labelled("typical", _LABEL, (prototype.label, styled.PLAIN), lines=2)
        for prototype in library.tracks([node.prototype] if node.prototype else [])
    ]
    return facts, [*_moods(library, ids), prose(_origin(tree, node))]


def _moods(library: Library, ids: list[int]) -> Iterator[Entry]:
    sample = library.tracks(ids[:: len(ids) // MOOD_SAMPLE + 1])
    if moods := [track.mood.name for track in sample if track.mood]:
        for name, colour in styled.MOODS.items():
            yield labelled(name, _LABEL, *styled.bar(moods.count(name) / len(moods), _BAR, colour))


def _origin(tree: Hierarchy, node: Node) -> str:
    if not tree.learned:
        return f"From the {tree.name} view."
    if node.parent is None:
        return "Your folders end in /. Move a file, and similar tracks follow."
    if node.folder:
        return "Your folder, with the unfiled tracks (○) that belong with its own (●)."
    made = "You named this group." if node.key else "This group formed by sound."
    return f"{made} Press r to rename it, or f to make it a real folder."
