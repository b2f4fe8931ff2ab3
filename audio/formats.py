"""Which file names are taken for music. The content, not the name, decides how one is read."""

AUDIO_SUFFIXES: frozenset[str] = frozenset({
    ".aac", ".aif", ".aifc", ".aiff", ".alac", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a",
    ".m4b", ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta",
    ".w64", ".wav", ".wave", ".wma", ".wv",
})  # fmt: skip
