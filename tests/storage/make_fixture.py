"""Save a library with every kind of lesson and evidence as the current format's fixture.

Run it with `python -m tests.storage.make_fixture`.
"""

import gzip
import os
import tempfile
from contextlib import closing
from pathlib import Path

from tests.sandbox import Sandbox
from tunetree.library import open_library
from tunetree.storage import facts
from tunetree.storage.database import MIGRATIONS


def use_everything(sandbox):
    for folder, style in (("Bar jazz", "jazz"), ("Loud", "rock")):
        for n in range(6):
            sandbox.add(
                f"{folder if n < 3 else 'inbox'}/{style}{n}.flac",
                style,
                title=f"{style} {n}",
                artist=f"Act {n}",
            )
    sandbox.scan()
    sandbox.move("inbox/jazz3.flac", "Bar jazz/jazz3.flac")
    sandbox.scan()
    ids = sandbox.ids()
    a, b, c = (ids[f"inbox/{name}.flac"] for name in ("jazz4", "jazz5", "rock4"))
    texts = {
        "plays": "time,path\n1700000000,Loud/rock0.flac\n1700000200,Loud/rock1.flac\n",
        "artists": "artist,similar\nAct 0,Act 1\n",
        "playlist": "Music/Loud/rock0.flac\nMusic/Loud/rock2.flac\n",
    }
    for kind, text in texts.items():
        (sandbox.folder / kind).write_text(text)
        sandbox.run("import", kind, sandbox.folder / kind)
    sandbox.run("folder", sandbox / "Loud", "--role", "taste")
    sandbox.run("view", "add", "groove", "--facets", "rhythm")
    sandbox.run("file", ids["inbox/rock3.flac"], "--to", "Loud")
    for lesson in (
        ["closer", a, b, c], ["together", a, b], ["--view", "groove", "apart", a, c],
        ["place", c, "Party"], ["rename", "Loud", "Noise"], ["mood", a, "tense"],
        ["feedback", a, b, "more"],
    ):  # fmt: skip
        sandbox.run("teach", *lesson)
    sandbox.scan()


def main():
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(folder)
        os.environ.update(sandbox.environment)
        use_everything(sandbox)
        with closing(open_library()) as library:
            facts.set_root(library.db, "/music")
            library.db.execute("UPDATE playlist_tracks SET playlist = CAST('/music/a.m3u' AS BLOB)")
            library.db.execute("VACUUM")
        target = Path(__file__).with_name(f"version_{len(MIGRATIONS)}.db.gz")
        target.write_bytes(gzip.compress(library.state_dirs.database.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
