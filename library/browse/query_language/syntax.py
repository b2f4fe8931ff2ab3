"""Dividing a query into terms, the alternatives that `OR` separates, and brackets.

Titles hold brackets and the word "or" too. So these are operators only in a query that clearly
uses them as such, and otherwise they are part of the text to find.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

# SQLite limits the length and the nesting of a condition.
MAX_TERMS = 100
MAX_DEPTH = 6

# The groups are a leading minus, a field's name, a quoted value, its closing quote and a bare
# value.
_TERM = re.compile(r'(-(?=\S))?(?:([A-Za-z]+):)?(?:"([^"]*)("?)|(\S*))')
_OPERATOR = re.compile(r'(?P<close>\))|(?P<or>OR(?![^\s()"]))|(?P<open>(-)?(?:([A-Za-z]+):)?\()')
_AS_TEXT = "or put it in double quotes if it is text"

# This says whether one track has all of some texts.
HasTexts = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Token:
    """A term, an `OR` or a bracket, as it was typed."""

    kind: Literal["term", "or", "open", "close"]
    source: str
    start: int  # its index in the query
    negated: bool = False
    name: str = ""  # what precedes its colon, which need not be a field
    value: str = ""
    quoted: bool = False
    lacks_closing_quote: bool = False


@dataclass(frozen=True)
class Fault:
    """A part of a query that is not fully understood."""

    token: Token
    remedy: str
    # Whether the guess at its meaning is safe enough for a listing, provided that it finds tracks.
    tolerable: bool = False
    problem: str = "is not understood"

    @property
    def message(self) -> str:
        return f"`{self.token.source}` {self.problem}; {self.remedy}"


@dataclass
class Bracket:
    """The whole query or a part in brackets: alternatives, in each of which all items must hold."""

    opening: Token | None = None
    alternatives: list[list["Token | Bracket"]] = field(default_factory=lambda: [[]])


def read(query: str, fields: Collection[str], has_texts: HasTexts) -> tuple[Bracket, list[Fault]]:
    """Return the structure of a query, and the faults in that structure."""
    words = list(_scan(query, fields, operators=False))
    tokens = list(_scan(query, fields, operators=True))
    if not _uses_operators(tokens, words, fields, has_texts):
        tokens = words
    faults = []
    if excess := [token for token in tokens if token.kind == "term"][MAX_TERMS:]:
        faults.append(
            Fault(excess[0], "use fewer", problem=f"is past the limit of {MAX_TERMS} terms")
        )
        tokens = tokens[: tokens.index(excess[0])]
    whole, misplaced = _nest(tokens)
    return whole, faults + misplaced


def named_fields(query: str, fields: Collection[str]) -> set[str]:
    """Return those of `fields` that a term or a bracket of the query names."""
    names = {token.name.lower() for token in _scan(query, fields, operators=True)}
    return names.intersection(fields)


def _scan(query: str, fields: Collection[str], *, operators: bool) -> Iterator[Token]:
    position = 0
    while position < len(query):
        if query[position].isspace():
            position += 1
            continue
        operator = _operator_at(query, position, fields) if operators else None
        token = operator or _term_at(query, position, closable=operators)
        yield token
        position += len(token.source)


def _operator_at(query: str, position: int, fields: Collection[str]) -> Token | None:
    if not (match := _OPERATOR.match(query, position)):
        return None
    if not match["open"]:
        return Token("or" if match["or"] else "close", match[0], position)
    minus, name = match.groups("")[-2:]
    known = not name or name.lower() in fields
    return Token("open", match[0], position, bool(minus), name) if known else None


def _term_at(query: str, position: int, *, closable: bool) -> Token:
    """Return the term at `position`. If `closable`, it ends at a `)` that it did not open."""
    match = _TERM.match(query, position)
    assert match, "the pattern matches any text"
    if closable and match[5]:
        depths = _depths(match[5], "(", ")")
        length = next((n for n, depth in enumerate(depths) if depth < 0), len(match[5]))
        match = _TERM.match(query, position, match.start(5) + length) or match
    minus, name, quoted, closing_quote, bare = match.groups("")
    is_quoted = match[3] is not None
    unclosed = bool(quoted) and not closing_quote
    return Token("term", match[0], position, bool(minus), name, quoted or bare, is_quoted, unclosed)


def _depths(items: Sequence[str], opening: str, closing: str) -> list[int]:
    """Return how many brackets are open after each item."""
    return list(accumulate((item == opening) - (item == closing) for item in items))


def _uses_operators(
    tokens: Sequence[Token], words: Sequence[Token], fields: Collection[str], has_texts: HasTexts
) -> bool:
    """Say whether a query's `OR`s and brackets are operators, and not part of a title.

    `tokens` is the query as it reads if they are, and `words` as it reads if they are not.
    """
    ors = (tokens[max(n - 1, 0) : n + 2] for n, token in enumerate(tokens) if token.kind == "or")
    if not all(_is_phrase(neighbourhood, has_texts) for neighbourhood in ors):
        return True
    depths = _depths([token.kind for token in tokens], "open", "close")
    if not any(depths):
        return False
    has_field = [token.kind == "term" and token.name.lower() in fields for token in tokens]
    if min(depths) < 0 or depths[-1]:  # the brackets are not in pairs, or not yet
        return any(t.kind == "open" and f for t, f in zip(tokens, has_field[1:], strict=False))
    if any(depth and f for depth, f in zip(depths, has_field, strict=True)):
        return True
    # Only brackets can negate several terms at once.
    pairs = zip(tokens, tokens[2:], strict=False)
    if any(t.kind == "open" and t.negated and second.kind != "close" for t, second in pairs):
        return True
    return not has_texts([word.value for word in words if {"(", ")"} & set(word.value)])


def _is_phrase(tokens: Sequence[Token], has_texts: HasTexts) -> bool:
    """Say whether an `OR` and its neighbours are a text, as in `NOW OR NEVER` or `Portland OR`."""
    phrase = " ".join(token.source for token in tokens)
    words = sum(token.kind == "term" and token.source == token.value for token in tokens)
    return words == len(tokens) - 1 and (words < 2 or phrase.isupper()) and has_texts([phrase])


def _nest(tokens: Sequence[Token]) -> tuple[Bracket, list[Fault]]:
    """Arrange tokens by their brackets. Misplaced ones are left out, and open brackets closed."""
    stack, faults = [Bracket()], []
    for n, token in enumerate(tokens):
        current = stack[-1]
        following = tokens[n + 1].kind if n + 1 < len(tokens) else None
        if token.kind == "term":
            current.alternatives[-1].append(token)
        elif token.kind == "or" and current.alternatives[-1] and following in ("term", "open"):
            current.alternatives.append([])
        elif token.kind == "or":
            faults.append(Fault(token, f"give it a term on each side, {_AS_TEXT}"))
        elif token.kind == "open" and len(stack) > MAX_DEPTH:
            faults.append(Fault(token, f"nest at most {MAX_DEPTH} brackets"))
        elif token.kind == "open":
            stack.append(Bracket(token))
            current.alternatives[-1].append(stack[-1])
            if following == "close":
                faults.append(Fault(replace(token, source="()"), f"fill it, {_AS_TEXT}"))
        elif len(stack) > 1:
            stack.pop()
        else:
            faults.append(Fault(token, f"open the bracket, {_AS_TEXT}"))
    unclosed = [bracket.opening for bracket in stack if bracket.opening]
    return stack[0], faults + [Fault(t, f"close the bracket, {_AS_TEXT}") for t in unclosed]
