"""Turning the words of a command line into a query."""

from collections.abc import Sequence

import click

from ..library import TunetreeError
from ..library.browse import query_language
from ..library.wording import printable


def exact_query(words: Sequence[str]) -> str:
    """Join words into a query for a command that changes or writes something.

    An empty term, or one that is not fully understood, raises `TunetreeError`.
    """
    if not all(word.strip() for word in words):
        raise TunetreeError("the query has an empty term, which every track would match; remove it")
    return query_language.require_exact(" ".join(words))


def lenient_query(words: Sequence[str]) -> str:
    """Join words into a query for a command that only lists. Doubtful terms print a warning."""
    query = " ".join(words)
    for fault in query_language.faults(query):
        click.echo(printable(fault), err=True)
    return query
