"""What importing the players costs, since the browser does so at every start."""

import subprocess
import sys


def test_importing_the_players_does_not_import_the_mpd_client():
    script = "import sys, tunetree.integrations.players; print('mpd' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "False\n"
