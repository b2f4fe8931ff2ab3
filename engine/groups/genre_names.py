"""The names of the sections of a learned view, which are the groups that stand for genres."""

from collections.abc import Iterator, Mapping, Sequence

Spellings = Mapping[str, str]  # the library's spelling of each trusted genre, by its key

_STANDARD_SPELLINGS = {"hip hop": "Hip-hop", "r and b": "R&B", "drum and bass": "Drum & bass"}
MAX_LISTED = 3  # genres in the name of a section that holds several
MIN_LISTED_SHARE = 0.15  # of a section's tracks, for a genre to be listed in its name


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def genre_name(key: str, spellings: Spellings) -> str:
    """Return a genre's name as the library's tags spell it, or else in a standard spelling."""
    spelling = spellings.get(key, key)
    return capitalised(_STANDARD_SPELLINGS.get(key, key) if spelling == key else spelling)


def genre_in_phrase(key: str, spellings: Spellings) -> str:
    """Return a genre's name for use after another word: in lower case, but for the likes of IDM."""
    words = genre_name(key, spellings).split()
    return " ".join(word if word.isupper() else word.lower() for word in words)


def names_for_genre(key: str, spellings: Spellings) -> Iterator[str]:
    """Yield names for a genre's section, for when a folder or a parent has the ones before."""
    yield genre_name(key, spellings)
    yield from (f"{word} {genre_in_phrase(key, spellings)}" for word in ("Other", "More"))


def name_for_genres(sizes: Sequence[tuple[str, int]]) -> str:
    """Return a name such as "Country, Blues & Folk", given each genre's name and its tracks."""
    largest, *others = sorted(sizes, key=lambda genre: -genre[1])
    needed = MIN_LISTED_SHARE * sum(size for _, size in sizes)
    names = [largest[0], *(name for name, size in others if size >= needed)][:MAX_LISTED]
    if len(names) < len(sizes):
        names.append("more")
    return f"{', '.join(names[:-1])} & {names[-1]}" if len(names) > 1 else names[0]


def lists_only(name: str, genre_names: Sequence[str]) -> bool:
    """Return whether a name from `name_for_genres` lists some of these genres, and no other."""
    rest = name
    for genre in sorted(genre_names, key=len, reverse=True):
        rest = rest.replace(genre, "")
    return rest != name and not rest.removesuffix("more").strip(", &")
