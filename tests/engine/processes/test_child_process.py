"""Child processes on systems that restrict them."""

import os

from tunetree.engine.processes import ChildProcess

# psutil raises this where the kernel or a sandbox does not offer ioprio_set(2).
WITHOUT_IONICE = """
import errno, psutil

def ionice(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")

psutil.Process.ionice = ionice
"""


def test_a_child_works_where_its_disk_priority_cannot_be_lowered(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_IONICE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    child = ChildProcess()
    try:
        child.send(os.nice, 0)
        assert child.receive() == 19
    finally:
        child.stop()
