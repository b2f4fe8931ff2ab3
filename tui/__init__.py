"""The browser, which is a Textual application built on `library`.

`key_bindings` holds the keys that work on every page, and `actions` what they do. `pages` has a
module for each page, and `pages.tabs` gives pages their tabs. `widgets` holds the parts of pages,
among them the table's columns in `widgets.track_columns`.
"""
