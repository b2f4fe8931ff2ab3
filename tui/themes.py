"""The colours of tunetree's dark and light themes."""

from textual.theme import Theme

DARK = Theme(
    name="tunetree-dark",
    primary="#7fd1b9",
    secondary="#82aaff",
    accent="#f2a97f",
    success="#9ad68a",
    warning="#f0cf7a",
    error="#f2808f",
    foreground="#dde3ea",
    background="#12161c",
    surface="#1a2029",
    panel="#242c38",
)
LIGHT = Theme(
    name="tunetree-light",
    primary="#0b7261",
    secondary="#2b59c3",
    accent="#b04a12",
    success="#35762a",
    warning="#8f6500",
    error="#bf2b45",
    foreground="#1c222b",
    background="#fbf9f4",
    surface="#f0ece2",
    panel="#e2ddd0",
    dark=False,
)
