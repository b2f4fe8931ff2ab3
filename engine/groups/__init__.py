"""The meaning and naming of groups: those that the user made, moods, and shared traits."""

from .moods import MOOD_QUADRANTS, mood_at, mood_levels
from .traits import distinctive_traits, name_for_tracks, sample_for_traits, trait_shares
from .user_groups import (
    UserGroups,
    build_user_groups,
    folder_group_key,
    folder_id_of_key,
    folder_name_for_group,
    named_group_key,
    user_group_sort_key,
)

__all__ = [
    "MOOD_QUADRANTS",
    "UserGroups",
    "build_user_groups",
    "distinctive_traits",
    "folder_group_key",
    "folder_id_of_key",
    "folder_name_for_group",
    "mood_at",
    "mood_levels",
    "name_for_tracks",
    "named_group_key",
    "sample_for_traits",
    "trait_shares",
    "user_group_sort_key",
]
