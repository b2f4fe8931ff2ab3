"""What tags and folder names say about artists and albums. Nothing here does I/O."""

from .album_folders import FilingUnit, filing_units, is_disc, is_fixed, loose_units, named_after
from .artist_credits import UNKNOWN_ARTIST, VARIOUS_ARTISTS, Credit, credit_tracks
from .folder_names import DISC_FOLDER, folded_words, is_for_portable_player, name_kind
from .folder_tags import name_likeness, name_matches_tags

__all__ = [
    "DISC_FOLDER",
    "UNKNOWN_ARTIST",
    "VARIOUS_ARTISTS",
    "Credit",
    "FilingUnit",
    "credit_tracks",
    "filing_units",
    "folded_words",
    "is_disc",
    "is_fixed",
    "is_for_portable_player",
    "loose_units",
    "name_kind",
    "name_likeness",
    "name_matches_tags",
    "named_after",
]
