"""The command `tunetree suggest`."""

from collections.abc import Iterator

import click

from ...library import engine_requests
from ...library.browse import browsing
from ...library.organise import suggesting
from ..options import Command, open_given_library
from ..output import path_shortener, print_remark, print_result
from ..query_arguments import lenient_query


@click.command(cls=Command, examples=["suggest", "suggest artist:coltrane"])
@click.argument("query", nargs=-1)
def suggest(query: tuple[str, ...]) -> None:
    """Suggest up to three taste folders for each unfiled track."""
    library = open_given_library()
    engine_requests.view_with_model(library, "learned")
    with library.snapshot():
        suggestions = suggesting.suggestions(
            library, browsing.find(library, lenient_query(("is:unfiled", *query)))
        )
        paths, relative = library.paths(suggestions), path_shortener(library)
    order = sorted(suggestions, key=lambda track: (-suggestions[track][0].confidence, paths[track]))

    def lines() -> Iterator[str]:
        for track in order:
            yield relative(paths[track])
            yield from (_suggestion_line(suggestion) for suggestion in suggestions[track])
        if not suggestions:
            print_remark("nothing to suggest: that takes unfiled tracks and a taste folder")

    def folders(track: int) -> list[dict[str, object]]:
        return [
            {"folder": s.folder, "confidence": round(s.confidence, 4), "reason": s.reason}
            for s in suggestions[track]
        ]

    print_result(({"path": paths[track], "folders": folders(track)} for track in order), lines)


def _suggestion_line(suggestion: suggesting.Suggestion) -> str:
    share = f"{suggestion.confidence:.0%}"
    return f"  {share:>4}  {suggestion.name}" + ("" if share == "0%" else f": {suggestion.reason}")
