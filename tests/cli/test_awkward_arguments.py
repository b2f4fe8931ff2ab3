"""No argument makes a command crash. The commands come from click, so new ones are covered."""

import io
import os
import random

import click
import pytest

from tests.cli.test_commands import commands
from tunetree.cli.options import Number
from tunetree.daemon import main as daemon

NUMBERS = ["nan", "inf", "-inf", "1e999", "-1", "0", "1e-320", "9" * 19, "9" * 5000, "٣", ""]
# As paths, all of these lie within the sandbox.
TEXTS = [
    *("", " ", "~nobody-at-all/x", "~/nowhere/x", "a\0b", "~\0", "caf\udce9", "~\udce9", "a\nb"),
    *("夜", "e\u0301", "x" * 5000, "a/" * 3000, "9" * 19, "9" * 5000, "²", '"', "%s{0}[/]", "-"),
]
TEXTS_PER_PARAMETER = 3
# Without these options, a command stops before it uses its other arguments.
REQUIRED_OPTIONS = {("file",): ["--to", "Loud"]}


@pytest.fixture
def confined(inline_children, stocked, monkeypatch):
    """A library from which no command reaches a real home, user manager or server."""
    (stocked.folder / "here").mkdir()
    monkeypatch.chdir(stocked.folder / "here")
    monkeypatch.setenv("HOME", str(stocked.folder))
    monkeypatch.setenv("PATH", str(stocked.folder / "no-programs"))
    monkeypatch.setenv("MPD_HOST", str(stocked.folder / "no-socket"))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr(daemon, "run", lambda library: None)
    return stocked


def is_number(parameter):
    return isinstance(parameter.type, Number | click.types.IntParamType)


def ordinary(parameter):
    if isinstance(parameter.type, click.Choice):
        return [parameter.type.choices[0]]
    if parameter.name == "folder":
        return []
    count = max(1, parameter.nargs)
    paths = isinstance(parameter.type, click.Path)
    return [str(2 + n) if paths or is_number(parameter) else "Loud" for n in range(count)]


def line(names, command, chosen, value):
    """Return a command line that gives one parameter this value, and the others ordinary ones."""
    options, arguments = [], []
    for parameter in command.params:
        values = [value] * max(1, parameter.nargs) if parameter is chosen else ordinary(parameter)
        if isinstance(parameter, click.Argument):
            arguments += values
        elif parameter is chosen or parameter.required:
            options += [parameter.opts[0], *values]
    return [*names, *REQUIRED_OPTIONS.get(names, ()), *options, "--", *arguments]


def lines(seed):
    generator = random.Random(seed)
    for names, command in commands():
        for parameter in command.params:
            if not getattr(parameter, "is_flag", False):
                texts = generator.sample(TEXTS, TEXTS_PER_PARAMETER)
                for value in NUMBERS if is_number(parameter) else texts:
                    yield line(names, command, parameter, value)


def test_no_argument_gives_a_traceback(confined):
    crashes = []
    for arguments in lines(seed=1):
        try:
            result = confined.attempt("--library", confined.root, *arguments)
            assert result.code in (0, 1, 2)
            assert result.code == 0 or result.err.strip()
        except Exception as error:
            crashes.append(f"{[word[:20] for word in arguments]!a}: {error!a:.100}")
    assert not crashes, "\n".join(crashes)


def test_every_number_option_refuses_what_is_no_number(confined):
    accepted = [
        (names, parameter.name, value)
        for names, command in commands()
        for parameter in filter(is_number, command.params)
        for value in ("nan", "inf")
        if confined.attempt(*line(names, command, parameter, value)).code != 2
    ]
    assert accepted == []


def test_every_path_refuses_an_unknown_user_and_creates_nothing(confined):
    def everything():
        return [sorted(confined.root.rglob("*")), os.listdir(), confined.status()["root"]]

    before, unexplained = everything(), []
    for names, command in commands():
        for parameter in command.params:
            if isinstance(parameter.type, click.Path):
                arguments = line(names, command, parameter, "~nobody-at-all/x")
                result = confined.attempt(*arguments)
                if result.code != 2 and "is no user's home folder" not in result.err:
                    unexplained.append((arguments, result.err))
    assert (unexplained, everything()) == ([], before)
