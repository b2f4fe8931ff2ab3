import os
import shutil
import subprocess
from importlib.resources import files

import pytest

from tunetree.daemon import unit


@pytest.fixture
def no_manager(monkeypatch):
    """Keep the tests away from the real user manager, if there is one."""
    monkeypatch.setattr(unit, "systemctl", lambda *_: (False, "no manager"))


def verify(path, folder):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", path]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.usefixtures("no_manager")
def test_install_writes_a_valid_unit_for_any_path_and_says_that_it_did_not_start(sandbox):
    root = sandbox.folder / 'My 100% "$HOME"\nmusic'
    root.mkdir()
    assert "could not be started" in sandbox.run("service", "install", root)
    path = sandbox.folder / "config/systemd/user/tunetree.service"
    (start,) = (line for line in path.read_text().splitlines() if line.startswith("ExecStart="))
    assert start.startswith("ExecStart=/")
    assert start.endswith(r'/My 100%% \x22$$HOME\x22\x0amusic"')
    verify(path, sandbox.folder)
    assert sandbox.json("service", "status")["installed"]
    sandbox.run("service", "uninstall")
    assert not path.exists()


def test_the_unit_is_valid_when_copied_by_hand(tmp_path):
    (tmp_path / unit.NAME).write_text(files("tunetree.systemd").joinpath(unit.NAME).read_text())
    verify(tmp_path / unit.NAME, tmp_path)
