"""What tags and folder names say about artists and albums. Nothing here does I/O."""

from .album_folders import (
    FilingUnit,
    filing_units,
    is_disc_folder,
    is_immovable_folder,
    is_named_after,
    loose_units,
)
from .artist_credits import UNKNOWN_ARTIST, VARIOUS_ARTISTS, Credit, credit_tracks
from .folder_names import DISC_FOLDER, folded_words, folder_name_kind, is_for_portable_player
from .folder_tags import name_matches_tags, name_similarity

__all__ = [
    "DISC_FOLDER",
    "UNKNOWN_ARTIST",
    "VARIOUS_ARTISTS",
    "Credit",
    "FilingUnit",
    "credit_tracks",
    "filing_units",
    "folded_words",
    "folder_name_kind",
    "is_disc_folder",
    "is_for_portable_player",
    "is_immovable_folder",
    "is_named_after",
    "loose_units",
    "name_matches_tags",
    "name_similarity",
]
