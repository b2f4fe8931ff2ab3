"""Installing the systemd user unit."""

import os
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

NAME = "tunetree.service"
# What the daemon must see as the installing shell did, which a user manager may not.
_INHERITED = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
_SYSTEMCTL_TIMEOUT_S = 30


def unit_path() -> Path:
    return user_config_path("systemd") / "user" / NAME


def _quoted(text: str) -> str:
    """Return one word of a unit file (see systemd.syntax(7)), whatever bytes it holds."""
    escaped = "".join(
        char
        if char.isprintable() and char not in '"\\'
        else "".join(f"\\x{b:02x}" for b in os.fsencode(char))
        for char in text
    ).replace("%", "%%")
    return escaped if re.fullmatch(r"[\w/.=-]+", escaped) else f'"{escaped}"'


def _command() -> list[str]:
    script = Path(sys.executable).with_name("tunetree")
    return [str(script)] if script.exists() else [sys.executable, "-P", "-m", "tunetree.cli"]


def render(root: str) -> str:
    template = files("tunetree.systemd").joinpath(NAME).read_text("utf-8")
    program, *arguments = map(_quoted, [*_command(), "daemon", "--library", root])
    lines = [f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}"]
    lines += [
        f"Environment={_quoted(f'{name}={os.environ[name]}')}"
        for name in _INHERITED
        if os.environ.get(name)
    ]
    return re.sub(
        r"(?m)^ExecStart=.*$", lambda _: "\n".join(lines), template[template.index("[Unit]") :]
    )


def systemctl(*arguments: str) -> tuple[bool, str]:
    """Run a command of the user's manager. Return whether it worked, and its last line."""
    try:
        done = subprocess.run(
            ["systemctl", "--user", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SYSTEMCTL_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False, "systemd is not there, or does not answer"
    return done.returncode == 0, (done.stdout + done.stderr).strip().rpartition("\n")[2]


def install(root: str) -> str | None:
    """Write the unit and start it. Return why it could not be started, if so."""
    unit_path().parent.mkdir(parents=True, exist_ok=True)
    unit_path().write_text(render(root), "utf-8")
    for command in (["daemon-reload"], ["enable", NAME], ["restart", NAME]):
        worked, said = systemctl(*command)
        if not worked:
            return said
    return None


def uninstall() -> bool:
    """Stop the unit and remove it. Say whether there was one."""
    if not unit_path().exists():
        return False
    systemctl("disable", "--now", NAME)
    unit_path().unlink()
    systemctl("daemon-reload")
    return True
