"""The exceptions that a front end catches, and `explain`, which words one for the user."""

import sqlite3

from ..integrations.errors import IntegrationError
from ..storage.errors import TunetreeError, explain

__all__ = ["EXPECTED", "explain"]

# These come from bad input or from the environment, and are shown without a traceback.
EXPECTED = (TunetreeError, IntegrationError, OSError, sqlite3.Error)
