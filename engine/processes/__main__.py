"""The program that a `ChildProcess` runs.

Its one argument is the file descriptor of the socket that connects it to its parent.
"""

import sys
from multiprocessing.connection import Connection

from .child_process import serve

serve(Connection(int(sys.argv[1])))
