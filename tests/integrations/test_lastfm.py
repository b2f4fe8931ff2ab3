"""The Last.fm client, against a server on loopback that gives the documented replies."""

import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote_plus, urlsplit

import pytest

from tunetree.integrations import lastfm
from tunetree.integrations.lastfm import BadKeyError, Client, TryLaterError

KEY = "0123456789abcdef"


@pytest.fixture
def service(monkeypatch):
    """Serve each request with the next of `replies`: a status and a body, or None to hang up."""
    replies, requests = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(dict(parse_qsl(urlsplit(self.path).query)))
            status, body = replies.pop(0)
            if status:
                self.send_response_only(status)
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/2.0/"
        client = Client(KEY, url=url, interval=0)
        yield SimpleNamespace(replies=replies, requests=requests, url=url, client=client)
        server.shutdown()


def similar(artists, **attributes):
    return 200, {"similarartists": {"artist": artists, "@attr": attributes}}


def test_pages_are_joined_even_when_the_last_has_a_single_item(service):
    service.replies += [
        similar([{"name": "A"}, {"name": "B"}], page="1", totalPages="2"),
        similar({"name": "C"}, page="2", totalPages="2"),
    ]
    assert service.client.similar_artists("Björk & AC/DC") == ["A", "B", "C"]
    asked = [(query["artist"], query["api_key"], query["page"]) for query in service.requests]
    assert asked == [("Björk & AC/DC", KEY, "1"), ("Björk & AC/DC", KEY, "2")]


def test_a_plus_sign_survives_being_decoded_twice(service):
    service.replies += [similar([]), (200, {"toptags": {"tag": []}})]
    service.client.similar_artists("Florence + the Machine")
    service.client.top_tags("+44")
    asked = [unquote_plus(query["artist"]) for query in service.requests]
    assert asked == ["Florence + the Machine", "+44"]


def test_tags_come_most_used_first(service):
    service.replies.append((200, {"toptags": {"tag": [{"name": "jazz"}, {"name": 1959}]}}))
    assert service.client.top_tags("A") == ["jazz", "1959"]
    assert service.requests[0]["method"] == "artist.gettoptags"


@pytest.mark.parametrize(
    "reply",
    [similar([]), similar("A"), (200, {"similarartists": {"#text": "\n"}}), (200, {"error": 6}),
     (404, {"error": 6})],
)  # fmt: skip
def test_an_unknown_artist_has_no_similar_ones(service, reply):
    service.replies.append(reply)
    assert service.client.similar_artists("A") == []


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ((403, {"error": 10, "message": f"Invalid API key {KEY}"}), BadKeyError),
        ((200, {"error": 26}), BadKeyError),
        ((429, {"error": 29}), TryLaterError),
        ((200, {"error": 16}), TryLaterError),
        ((503, b"<html>"), TryLaterError),
        ((200, b'{"similarartists": {"art'), TryLaterError),
        ((200, {}), TryLaterError),
        (similar([1]), TryLaterError),
        ((None, None), TryLaterError),
    ],
)
def test_a_failure_says_whether_to_try_again_and_never_shows_the_key(service, reply, kind):
    service.replies.append(reply)
    with pytest.raises(kind) as error:
        service.client.similar_artists("A")
    assert KEY not in "".join(traceback.format_exception(error.value)) + repr(service.client)


def test_requests_are_a_second_apart(service, monkeypatch):
    waits = []
    monkeypatch.setattr(lastfm, "time", SimpleNamespace(monotonic=lambda: 50, sleep=waits.append))
    service.replies += [similar([])] * 2
    client = Client(KEY, url=service.url)
    client.similar_artists("A")
    client.similar_artists("B")
    assert waits == [0, 1]
