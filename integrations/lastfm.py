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
MAX_NAMES = 100  # for one artist; those further down are barely related
_INTERVAL_SECONDS = 1.0  # Last.fm may suspend a key that keeps making several calls a second
_TIMEOUT_SECONDS = 10.0
_MAX_PAGES = 10
_MAX_REPLY_BYTES = 4 << 20  # fifty times a full page

# Last.fm's error codes. All others, such as 8, 11, 16 and 29, are worth trying again.
_UNKNOWN_ARTIST = (6, 7)
_BAD_KEY = (4, 9, 10, 26)


class BadKeyError(IntegrationError):
    """No request will succeed until the user gives another key."""


class TryLaterError(IntegrationError):
    """The service is out of reach, busy or confused. Nothing is known about the artist."""


class Client:
    """Each call blocks, and waits its turn so that requests are `interval` seconds apart."""

    def __init__(
        self, key: str, *, url: str = SERVICE_URL, interval: float = _INTERVAL_SECONDS
    ) -> None:
        self._key, self._url, self._interval = key.strip(), url, interval
        self._turn = threading.Lock()
        self._next_request = 0.0

    def similar_artists(self, artist: str) -> list[str]:
        """Return the most similar first, and none for an artist that Last.fm does not know."""
        return self._names("artist.getsimilar", artist, "similarartists", "artist")

    def top_tags(self, artist: str) -> list[str]:
        """Return the most used first, and none for an artist that Last.fm does not know."""
        return self._names("artist.gettoptags", artist, "toptags", "tag")

    def _names(self, method: str, artist: str, outer: str, inner: str) -> list[str]:
        # Last.fm decodes an artist's name twice, so a plus sign encoded once becomes a space.
        artist = artist.replace("+", "%2B")
        names: dict[str, None] = {}
        for page in range(1, _MAX_PAGES + 1):
            reply = self._call(method=method, artist=artist, page=page)
            if reply is None:
                break
            try:
                found, pages = _read_page(reply[outer], inner)
            except (KeyError, TypeError, ValueError, AttributeError):
                raise TryLaterError("Last.fm's reply makes no sense. Try again later.") from None
            names.update(dict.fromkeys(found))
            if page >= pages or not found or len(names) >= MAX_NAMES:
                break
        return list(names)[:MAX_NAMES]

    def _call(self, **parameters: object) -> dict[str, Any] | None:
        """Return the service's reply, or None if it does not know the artist."""
        parameters |= {"autocorrect": 1, "limit": MAX_NAMES, "format": "json", "api_key": self._key}
        with self._turn:
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            reply = _fetch(f"{self._url}?{urlencode(parameters, errors='replace')}")
            self._next_request = time.monotonic() + self._interval
        if not isinstance(reply, dict):
            raise TryLaterError("Last.fm cannot be reached. Check the network, or try again later.")
        # The service's own message is never shown, as it may repeat the key.
        code = reply.get("error")
        if code is None:
            return reply
        if code in _UNKNOWN_ARTIST:
            return None
        if code in _BAD_KEY:
            raise BadKeyError("Last.fm refuses the key. Get one at www.last.fm/api/account/create.")
        raise TryLaterError("Last.fm is busy or out of order. Try again later.")


def _fetch(url: str) -> object:
    """Return a reply's JSON, or None. The exceptions stop here, since they hold the URL and key."""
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


def _read_page(body: Any, inner: str) -> tuple[list[str], int]:
    """Return a page's names and the number of pages.

    The JSON is translated from XML: a list of one is the item itself, and a list of none is text.
    """
    if isinstance(body, str):
        return [], 1
    items = body.get(inner, [])
    items = [items] if isinstance(items, dict) else [] if isinstance(items, str) else items
    names = (one_line(str(item["name"])) for item in items)
    return list(filter(None, names)), int(body.get("@attr", {}).get("totalPages", 1))
