"""The broad families of music, and the genres that belong to each.

Genres are given by their keys, as `genre_tags.genre_key` makes them.
"""

from collections.abc import Container, Iterable
from functools import lru_cache

from .genre_tags import parse_genres

# A genre that ends with one of these is a kind of it, as deep house is a kind of house. Words that
# mean different things in different families, such as hardcore and garage, are left to the sound.
_GENRES_BY_FAMILY = {
    "electronic": """house, techno, trance, psy trance, goa, drum and bass, jungle, dubstep, dance,
        edm, electro, electronica, idm, breakbeat, breaks, breakcore, big beat, uk garage, 2 step,
        grime, hardstyle, gabber, happy hardcore, hard dance, rave, club, eurodance, minimal, acid,
        downtempo, trip hop, chillout, glitch, glitch hop, synthwave, vaporwave, ebm,
        chiptune, footwork, future bass, nu disco, neurofunk, liquid funk, big room, leftfield""",
    "rock": """metal, punk, alternative, indie, grunge, emo, shoegaze, new wave, rock and roll,
        rockabilly, britpop, krautrock, metalcore, grindcore, post hardcore, thrash, psychedelic""",
    "pop": "schlager, oldies, chanson, easy listening, vocal, top 40",
    "hip hop": "rap, trap, gangsta, boom bap, drill, crunk",
    "soul": "r and b, funk, disco, motown, gospel, doo wop",
    "reggae": "dub, ska, dancehall, rocksteady, ragga",
    "jazz": "bebop, bop, swing, big band, dixieland, fusion, ragtime",
    "blues": "boogie woogie",
    "country": "bluegrass, americana, honky tonk, country and western",
    "folk": "singer songwriter, celtic",
    "classical": """baroque, renaissance, medieval, early music, opera, choral, chamber music,
        chamber, orchestral, symphony, concerto, sonata, lieder""",
    "ambient": "new age, drone, meditation",
    "latin": "salsa, samba, bossa nova, tango, cumbia, bachata, merengue, reggaeton, mpb",
    "world": "international, afrobeat, highlife, flamenco, fado, klezmer, bollywood, ethnic",
    "soundtrack": "score, musical, stage and screen",
    "spoken word": "audiobook, podcast, comedy, poetry",
}
_FAMILY_OF = {
    genre.strip(): family
    for family, genres in _GENRES_BY_FAMILY.items()
    for genre in (family, *genres.split(","))
}


def is_family(key: str) -> bool:
    return key in _GENRES_BY_FAMILY


@lru_cache(maxsize=10_000)
def lineage(key: str) -> tuple[str, ...]:
    """Return a genre after the broader ones that contain it: electronic, house, deep house.

    A genre that belongs to no known family is returned alone.
    """
    words = key.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    known = [ending for ending in endings if ending in _FAMILY_OF]
    if not known:
        return (key,)
    family = _FAMILY_OF[known[0]]
    broader = [ending for ending in reversed(known) if _FAMILY_OF[ending] == family]
    return tuple(dict.fromkeys([family, *broader, key]))


def main_genre(values: Iterable[str], usable: Container[str]) -> str | None:
    """Return the key of the one genre under which a track with these tag values belongs, if any.

    That is the first that it names, or a later one that narrows it, as in `Electronic; House`. A
    genre that is not `usable` counts as the nearest broader one that is.
    """
    main = None
    for genre in (genre for value in values for genre in parse_genres(value)):
        keys = [key for key in lineage(genre.key) if key in usable]
        narrows = main in keys or (main == "dance" and "electronic" in keys[:-1])
        if keys and (main is None or narrows):
            main = keys[-1]
    return main
