"""The browser: a Textual application over `library`."""
