"""Fetching similar artists and tags from Last.fm, for those who have switched that on."""

import os
import threading
from pathlib import Path

from ...conventions.spelling import fold, name_key
from ...integrations.lastfm import SERVICE_URL, Client
from ...storage.errors import TunetreeError
from ...storage.user_data import evidence
from ...storage.user_data.evidence import ArtistFact
from .. import settings
from ..library import Library

SOURCE = "last.fm"
# Of each artist's lists, only the top says much.
KEPT_NAMES = 10
# Artists whose facts are stored together, which calls for one relearning and not many.
BATCH = 50


def key_path() -> Path:
    return settings.settings_path().with_name("lastfm.key")


def switch_on(key: str) -> None:
    """Keep the key in a file of its own that only its owner can read."""
    if not (key.strip().isascii() and key.strip().isalnum()):
        raise TunetreeError("that is no API key; get one at www.last.fm/api/account/create")
    switch_off()
    with open(key_path(), "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(key.strip())
    settings.store("lastfm", True)


def switch_off() -> None:
    settings.store("lastfm", False)
    key_path().unlink(missing_ok=True)


def fetch(library: Library, stop: threading.Event) -> int:
    """Fetch what is not yet known about the library's artists. Return how many were fetched."""
    if not settings.load().lastfm or not key_path().exists():
        raise TunetreeError("Last.fm is switched off; switch it on with `tunetree lastfm on`")
    db = library.db
    client = Client(key_path().read_text(), url=os.environ.get("TUNETREE_LASTFM_URL", SERVICE_URL))
    known = {artist for artist, _ in evidence.artist_facts(db, "fetched", SOURCE)}
    names = {name_key(artist): artist for _, artist in evidence.tag_values(db, "artists")}
    rows: list[tuple[str, ArtistFact, str]] = []
    fetched = 0
    try:
        for key in sorted(names.keys() - known):
            if stop.is_set():
                break
            similar, tags = client.similar_artists(names[key]), client.top_tags(names[key])
            rows += [(key, "similar", name_key(other)) for other in similar[:KEPT_NAMES]]
            rows += [*((key, "tag", fold(tag)) for tag in tags[:KEPT_NAMES]), (key, "fetched", "")]
            fetched += 1
            if fetched % BATCH == 0:
                _store(library, rows)
    finally:
        _store(library, rows)
    return fetched


def _store(library: Library, rows: list[tuple[str, ArtistFact, str]]) -> None:
    with library.db.writing():
        evidence.add_artist_facts(library.db, SOURCE, rows)
    rows.clear()
