"""Paths as people type them: with a ~ that no shell has expanded, or accents of either kind."""

import pwd
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

JAZZ, ROCK = "inbox/jazz5.flac", "inbox/rock5.flac"


@pytest.fixture
def home(stocked, monkeypatch):
    """A library at ~/Music, seen from ~/here."""
    monkeypatch.setenv("HOME", str(stocked.folder))
    (stocked.folder / "here").mkdir()
    monkeypatch.chdir(stocked.folder / "here")
    return stocked


def test_a_tilde_is_the_home_folder_in_every_kind_of_path(home):
    (home.folder / "lessons.csv").write_text(f"lesson,a,b\napart,~/Music/{JAZZ},{ROCK}\n")
    assert home.json("--library", "~/Music", "teach", "--from", "~/lessons.csv")["added"] == 1
    home.run("teach", "place", f"~/Music/{JAZZ}", "~/Music/Loud/Soft")
    assert home.places()[JAZZ][:2] == ("Loud", "Soft")
    home.run("file", f"~/Music/{ROCK}", "--to", "~/Music/Loud")
    assert (home / "Loud/rock5.flac").exists()
    assert "is outside" in home.refusal("file", JAZZ, "--to", "~/x")
    assert list(home.folder.rglob("~*")) == []


def test_a_name_that_starts_with_a_tilde_stays_reachable(home):
    paths = ["~old/a.flac", "~bin/a.flac", "~/a.flac"]  # bin is also a user
    for path, source in zip(paths, (JAZZ, ROCK, "inbox/house5.flac"), strict=True):
        home.move(source, path)
    home.scan()
    for path in paths:
        for spelling in (path, f"./{path}"):
            assert home.json("show", spelling)["path"] == str(home / path)
    home.run("file", "inbox/jazz6.flac", "--to", "~old/new")
    assert (home / "~old/new/jazz6.flac").exists()
    for name in ("./~taste.backup", "~taste.backup"):
        home.run("backup", name)
    assert [path.name for path in Path().iterdir()] == ["~taste.backup"]


def test_a_home_folder_that_does_not_exist_is_not_made(home, monkeypatch):
    absent = home.folder / "nonexistent"
    monkeypatch.setattr(pwd, "getpwnam", lambda name: SimpleNamespace(pw_dir=str(absent)))
    assert "no user's home" in home.refusal("export", "m3u", "-o", "~nobody/x")
    assert not absent.exists()


def test_an_empty_path_is_not_the_current_folder(home):
    for arguments in (["scan", ""], ["--library", "", "status"], ["export", "m3u", "-o", ""]):
        assert "is empty" in home.refusal(*arguments)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_match_whether_or_not_they_are_composed(home, form):
    paths = ["Cafe\u0301/J\u00f3ga.flac", "No\u00ebl/Bjo\u0308rk \u00e9.flac"]
    for path, source in zip(paths, (JAZZ, ROCK), strict=True):
        home.move(source, path)
    home.scan()
    first, second = (unicodedata.normalize(form, path) for path in paths)
    Path("le\u00e7ons.csv").write_text(f"lesson,a,b\napart,{first},{second}\n", "utf-8")
    home.run("teach", "--from", unicodedata.normalize(form, "le\u00e7ons.csv"))
    assert home.json("lessons")[-1]["tracks"] == [str(home / path) for path in paths]
    Path("list.m3u8").write_text(f"../Music/{first}\n{home / second}\n", "utf-8")
    assert home.json("import", "playlist", "list.m3u8")["matched"] == 2
    home.run("file", first, "--to", f"{Path(second).parent}/New")
    assert (home / "No\u00ebl/New/J\u00f3ga.flac").exists()
