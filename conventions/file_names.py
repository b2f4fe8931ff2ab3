"""The file names that tunetree recognises: audio suffixes and the marker of an export."""

AUDIO_SUFFIXES: frozenset[str] = frozenset({
    ".aac", ".aif", ".aifc", ".aiff", ".alac", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a",
    ".m4b", ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta",
    ".w64", ".wav", ".wave", ".wma", ".wv",
})  # fmt: skip

# This file lists what an export wrote into its folder, and tells a scan to skip the links there.
EXPORT_MARKER = ".tunetree-export"


def may_be_audio(name: str) -> bool:
    """Return whether a file name has an audio suffix. The content is not looked at."""
    return name[name.rfind(".") :].lower() in AUDIO_SUFFIXES
