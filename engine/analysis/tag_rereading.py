"""Reading every file's tags again when the rules or the setting for reading them have changed.

The old tags stay in force until each file is read, and the analyses are kept.
"""

from ...conventions.spelling import key_id
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import analyses, tags

# Raise this when files would give other tags than before, so that libraries read them again.
TAG_RULES_VERSION = 2


def start_rereading_if_due(db: Database, legacy_encoding: str | None) -> bool:
    """Queue every track for a probe if its tags were read in another way. Say whether they were."""
    rules = key_id(f"{TAG_RULES_VERSION} {legacy_encoding}")
    if rules == facts.count(db, "tag_rules"):
        return False
    with db.writing():
        facts.set_count(db, "tag_rules", rules)
        facts.set_count(db, "rereading", int(tags.mark_all_outdated(db) > 0))
    return True


def rereading_has_ended(db: Database) -> bool:
    """Say whether the tags are marked as being read again, although none is left to read."""
    return bool(facts.count(db, "rereading")) and not analyses.to_probe(db, (), 1)
