"""The program of a `ChildProcess`. Its argument is the descriptor of the socket to its parent."""

import sys
from multiprocessing.connection import Connection

from .child_process import serve

serve(Connection(int(sys.argv[1])))
