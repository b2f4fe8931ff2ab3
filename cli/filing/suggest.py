"""The command `tunetree suggest`."""

import shlex
from collections.abc import Iterator, Sequence

import click

from ...library import Library, engine_requests
from ...library.suggest import listing, new_folders, reasons
from ...library.suggest.listing import Entry
from ...library.suggest.new_folders import NewFolder
from ...library.suggest.suggesting import Suggestion, any_folder_is_suggested
from ...library.wording import counted
from ..options import Command, open_given_library, shared_option
from ..output import path_shortener, print_remark, print_result
from ..query_arguments import tracks_to_list


@click.command(
    cls=Command,
    examples=["suggest is:inbox", "suggest artist:coltrane", "suggest --new-folders"],
)
@click.argument("query", nargs=-1)
@click.option("--new-folders", "only_offers", is_flag=True, help="List only the new folders.")
def suggest(query: tuple[str, ...], only_offers: bool) -> None:
    """Suggest where each unfiled album or track belongs.

    A name that ends in / is one of your folders, and any other is a group that you made or
    reshaped. Tracks in an inbox that fit neither and resemble each other are offered a new folder.
    """
    library = open_given_library()
    engine_requests.view_with_model(library, "learned")
    with library.snapshot():
        unfiled = tracks_to_list(library, query, only="is:unfiled")
        asked = set(unfiled)
        offers = [o for o in new_folders.offered(library) if not asked.isdisjoint(o.tracks)]
        if only_offers:
            _print_offers(library, offers)
            return
        list_entries = listing.by_track if shared_option("json") else listing.by_album
        entries = list_entries(library, unfiled, offers)
        suggested = [suggestion for entry in entries for suggestion in entry.suggestions]
        reason = dict(zip(suggested, reasons.reasons(library, suggested), strict=True))
        print_result(
            (_entry_json(entry, reason) for entry in entries),
            lambda: (*_entry_lines(library, entries, reason), *_offer_lines(offers)),
        )
    if not suggested and (left := asked.difference(*(offer.tracks for offer in offers))):
        print_remark(f"nothing to suggest for {counted(len(left), 'track')}; {_remedy(library)}")


def _remedy(library: Library) -> str:
    if any_folder_is_suggested(library):
        return "a track needs to be analysed, and to have no copy in your folders"
    return (
        "first put some music in folders of your own and run `tunetree scan`, or in groups with"
        " `tunetree teach place`"
    )


def _entry_json(entry: Entry, reason: dict[Suggestion, str]) -> dict[str, object]:
    return {
        "path": entry.path,
        "folders": [
            {"folder": s.folder, "confidence": round(s.confidence, 4), "reason": reason[s]}
            for s in entry.suggestions
        ],
        "new_folder": entry.new_folder and _offer_json(entry.new_folder),
    }


def _entry_lines(
    library: Library, entries: Sequence[Entry], reason: dict[Suggestion, str]
) -> Iterator[str]:
    relative = path_shortener(library)
    for entry in entries:
        yield relative(entry.path) + _size_phrase(entry)
        choices = [f"   new  {entry.new_folder.name}"] if entry.new_folder else []
        choices += [
            f"  {s.confidence:4.0%}  {s.label}  {reason[s]}"
            for s in entry.suggestions
            if not s.is_negligible
        ]
        yield from choices or ["        fits none of your folders or groups"]


def _size_phrase(entry: Entry) -> str:
    count = len(entry.tracks)
    if entry.is_album_folder:
        return f" ({counted(count, 'track')})"
    return f" and {count - 1:,} more of its album" if count > 1 else ""


def _print_offers(library: Library, offers: Sequence[NewFolder]) -> None:
    print_result(
        (_offer_json(o) | {"tracks": list(library.paths(o.tracks).values())} for o in offers),
        lambda: list(_offer_lines(offers))[1:],
    )
    if not offers:
        print_remark(
            f"no new folder is on offer; that takes {new_folders.MIN_UNITS} similar albums or"
            " tracks in an inbox that fit none of your folders"
        )


def _offer_json(offer: NewFolder) -> dict[str, object]:
    return {"name": offer.name, "size": len(offer.tracks), "reason": offer.reason}


def _offer_lines(offers: Sequence[NewFolder]) -> Iterator[str]:
    """Yield for each offer an empty line, what is offered, and the command that accepts it."""
    for offer in offers:
        yield ""
        yield f"New folder {offer.name}, for {counted(len(offer.tracks), 'track')}: {offer.reason}"
        yield f"  tunetree file --new-folder {shlex.quote(offer.name)}"
