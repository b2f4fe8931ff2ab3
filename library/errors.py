"""The failures that a front end catches, and the line that it shows for each."""

import sqlite3

from ..integrations.errors import IntegrationError
from ..storage.errors import TunetreeError, explain

__all__ = ["EXPECTED", "explain"]

EXPECTED = (TunetreeError, IntegrationError, OSError, sqlite3.Error)
