"""Tests of the stylesheet, in which Textual silently ignores a selector that matches nothing."""

import re
from pathlib import Path

from textual.dom import DOMNode

from tunetree.tui import app


def subclass_names(base):
    return {base.__name__}.union(*map(subclass_names, base.__subclasses__()))


def test_every_type_selector_names_a_widget_class():
    stylesheet = Path(app.__file__).with_name(app.Browser.CSS_PATH).read_text()
    rules = re.sub(r"/\*.*?\*/", "", stylesheet, flags=re.S)
    selected = set(re.findall(r"\b[A-Z]\w+", rules))
    assert "TrackPage" in selected
    assert selected <= subclass_names(DOMNode)
