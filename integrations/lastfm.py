"""Similar artists and tags from Last.fm's web service."""

import http.client
import json
import threading
import time
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from .entries import one_line
from .errors import IntegrationError

SERVICE_URL = "https://ws.audioscrobbler.com/2.0/"
# At most this many names are fetched for an artist, since later ones are barely related.
MAX_NAMES = 100
# Requests are this far apart, because Last.fm may suspend a key that makes several a second.
_INTERVAL_SECONDS = 1.0
_TIMEOUT_SECONDS = 10.0
_MAX_PAGES = 10
# This is fifty times the size of a full page.
_MAX_REPLY_BYTES = 4 << 20

# These are Last.fm's error codes. All others, such as 8, 11, 16 and 29, are temporary.
_UNKNOWN_ARTIST = (6, 7)
_BAD_KEY = (4, 9, 10, 26)


class BadKeyError(IntegrationError):
    """Last.fm refuses the API key, so no request will succeed until the user gives another."""


class TryLaterError(IntegrationError):
    """Last.fm is unreachable or busy, or its reply is malformed. A later request may succeed."""


class Client:
    """A blocking Last.fm client, which keeps its requests `interval` seconds apart."""

    def __init__(
        self, key: str, *, url: str = SERVICE_URL, interval: float = _INTERVAL_SECONDS
    ) -> None:
        self._key, self._url, self._interval = key.strip(), url, interval
        self._lock = threading.Lock()
        self._next_request = 0.0

    def similar_artists(self, artist: str) -> list[str]:
        """Return the names of similar artists, most similar first, or [] for an unknown artist."""
        return self._names("artist.getsimilar", artist, "similarartists", "artist")

    def top_tags(self, artist: str) -> list[str]:
        """Return an artist's tags, the most used first, or [] for an unknown artist."""
        return self._names("artist.gettoptags", artist, "toptags", "tag")

    def _names(self, method: str, artist: str, reply_key: str, list_key: str) -> list[str]:
        """Call an API method for each page, and return the distinct names that the pages list."""
        # Last.fm decodes an artist's name twice, so a plus sign encoded once becomes a space.
        artist = artist.replace("+", "%2B")
        names: dict[str, None] = {}
        for page in range(1, _MAX_PAGES + 1):
            reply = self._call(method=method, artist=artist, page=page)
            if reply is None:
                break
            try:
                page_names, pages = _read_page(reply[reply_key], list_key)
            except (KeyError, TypeError, ValueError, AttributeError):
                raise TryLaterError("Last.fm's reply makes no sense. Try again later.") from None
            names.update(dict.fromkeys(page_names))
            if page >= pages or not page_names or len(names) >= MAX_NAMES:
                break
        return list(names)[:MAX_NAMES]

    def _call(self, **parameters: object) -> dict[str, Any] | None:
        """Return the service's reply, or None if it does not know the artist."""
        parameters |= {"autocorrect": 1, "limit": MAX_NAMES, "format": "json", "api_key": self._key}
        with self._lock:
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            reply = _fetch(f"{self._url}?{urlencode(parameters, errors='replace')}")
            self._next_request = time.monotonic() + self._interval
        if not isinstance(reply, dict):
            raise TryLaterError("Last.fm cannot be reached. Check the network, or try again later.")
        # Last.fm's error message is never shown, as it may repeat the key.
        code = reply.get("error")
        if code is None:
            return reply
        if code in _UNKNOWN_ARTIST:
            return None
        if code in _BAD_KEY:
            raise BadKeyError("Last.fm refuses the key. Get one at www.last.fm/api/account/create.")
        raise TryLaterError("Last.fm is busy or out of order. Try again later.")


def _fetch(url: str) -> object:
    """Return the parsed JSON at `url`, or None on any failure.

    Exceptions are not passed on, because their text holds the URL and so the API key.
    """
    try:
        try:
            response = urlopen(
                Request(url, headers={"User-Agent": "tunetree"}), timeout=_TIMEOUT_SECONDS
            )
        except HTTPError as error:
            response = error  # Its body has Last.fm's error code.
        with response:
            return json.loads(response.read(_MAX_REPLY_BYTES))
    except (OSError, ValueError, RecursionError, http.client.HTTPException):
        return None


def _read_page(body: Any, list_key: str) -> tuple[list[str], int]:
    """Return a page's names and the number of pages.

    Last.fm translates its JSON from XML, so a list with one item arrives as that item, and an
    empty list arrives as a string.
    """
    if isinstance(body, str):
        return [], 1
    items = body.get(list_key, [])
    items = [items] if isinstance(items, dict) else [] if isinstance(items, str) else items
    names = (one_line(str(item["name"])) for item in items)
    return list(filter(None, names)), int(body.get("@attr", {}).get("totalPages", 1))
