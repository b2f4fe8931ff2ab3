"""The file names that mean something to tunetree."""

AUDIO_SUFFIXES: frozenset[str] = frozenset({
    ".aac", ".aif", ".aifc", ".aiff", ".alac", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a",
    ".m4b", ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta",
    ".w64", ".wav", ".wave", ".wma", ".wv",
})  # fmt: skip

# This file lists what an export wrote into its folder, and tells a scan to skip the links there.
EXPORT_MARKER = ".tunetree-export"


def may_be_audio(name: str) -> bool:
    """Say whether a file is taken for music. Its content decides how it is then read."""
    return name[name.rfind(".") :].lower() in AUDIO_SUFFIXES
