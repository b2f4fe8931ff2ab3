"""Recognising a track that was a whole image in the songs into which a cue sheet divides it."""

from ...storage.database import Database
from ...storage.scanned import image_songs
from ..disk import Reachability


def replace_whole_images(db: Database) -> int:
    """Give the history of each missing track that was a whole image to that image's songs.

    A track whose file is only out of reach is another copy of the image, and is left alone.
    Return the number of tracks that were replaced.
    """
    images = list(filter(Reachability(db).is_deleted, image_songs.missing_images(db)))
    for image in images:
        songs = image_songs.of_image_sound(db, image.sound or b"")
        image_songs.replace_image(db, image.track, [song.track for song in songs])
    return len(images)
