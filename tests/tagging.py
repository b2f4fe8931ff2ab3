"""Writing tagged audio files in any format."""

import mediafile

from tunetree.audio.synthesis import write_audio


def write_tagged_audio(path, samples, *, rate=22050, **tags):
    """Write an audio file with tags that have mediafile's field names. Raw AAC takes no tags."""
    write_audio(path, samples, rate=rate)
    if tags:
        media = mediafile.MediaFile(path)
        for field, value in tags.items():
            getattr(media, field)  # A misspelt field raises here instead of being dropped.
            setattr(media, field, value)
        media.save()
