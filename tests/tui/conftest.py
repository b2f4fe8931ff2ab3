import pytest


@pytest.fixture(autouse=True)
def _sandbox_as_home(tmp_path, monkeypatch):
    """Point `~` at the sandbox, since dialogs offer paths under it, and allow colours."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
