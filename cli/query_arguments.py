"""Turning the words of a command line into a query."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_args

import click

from ..library import Library, TunetreeError
from ..library.browse import browsing, query_language, searching
from ..library.status import status
from .output import empty_library_remark, print_remark

F = TypeVar("F", bound=Callable[..., Any])

# The shell turns `sounds:"mellow piano"` into one word without the quotes, which this matches.
_UNQUOTED_PHRASE = re.compile(r"""(-?(?:sounds|group):)(?!.*\s(?:-\S|OR\b))([^":()]+\s[^":()]+)""")


def sort_options(command: F) -> F:
    """Add `--sort` and `--reverse` to a command."""
    orders = click.Choice(get_args(browsing.Order))
    command = click.option("--reverse", is_flag=True, help="Sort the other way.")(command)
    return click.option("--sort", type=orders, help="The order, in place of artist or best match.")(
        command
    )


def _joined(words: Sequence[str]) -> str:
    matches = ((word, _UNQUOTED_PHRASE.fullmatch(word)) for word in words)
    return " ".join(f'{match[1]}"{match[2]}"' if match else word for word, match in matches)


def exact_query(words: Sequence[str]) -> str:
    """Join words into a query for a command that changes or writes something.

    An empty term, or one that is not fully understood, raises `TunetreeError`.
    """
    if not all(word.strip() for word in words):
        raise TunetreeError("the query has an empty term, which every track would match; remove it")
    return query_language.require_exact(_joined(words))


def tracks_to_list(
    library: Library,
    words: Sequence[str],
    *,
    only: str = "",
    order: browsing.Order | None = None,
    descending: bool = False,
) -> list[int]:
    """Search for a command that only lists, and print a remark on each guess that this took.

    A term whose meaning cannot be guessed raises `TunetreeError`.
    """
    results = searching.search(
        library, _joined(words), only=only, order=order, descending=descending
    )
    results.require_meaningful()
    for remark in filter(None, (*(f.message for f in results.faults), results.approximation)):
        print_remark(remark)
    if not results.ids:
        query = " ".join(filter(None, (_joined(words), only)))
        is_empty = not status(library).tracks
        print_remark(empty_library_remark(library) if is_empty else f"no track matches `{query}`")
    return results.ids
