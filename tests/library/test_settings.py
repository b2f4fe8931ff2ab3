import pytest

from tunetree.library import TunetreeError, settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# mine\n\nfilling = "move"', "line 3: `filling` is no setting; did you mean `filing`?"),
        ('jobs = 2\nfiling = "shuffle"', "line 2: `filing` must be one of"),
        ("jobs = true", "line 1: `jobs` must be a number"),
        ('ignore = "Podcasts"', "line 1: `ignore` must be a list"),
        ('sources_off = ["gossip"]', "line 1: `sources_off`"),
        ("jobs = 2\nfiling = move\n", "line 2, column 10); correct `filing = move`"),
        ("[mpd]\nplays = true", "line 1: `mpd` is no setting"),
        ('filing_pattern = "{artist}/{title}"', "has the unknown field {title}; use {artist}"),
        ('filing_pattern = "{artist/{album}"', "has an unmatched brace"),
        ('filing_pattern = "../{album}"', "must name visible folders"),
        ('filing_pattern = "/{album}"', "must name visible folders"),
        ('filing_pattern = "{album}/{year}"', "must have {album} or {folder} in its last part"),
    ],
)
def test_a_mistake_names_the_key_and_the_line(sandbox, text, message):
    sandbox.configure(text)
    with pytest.raises(TunetreeError) as mistake:
        settings.load()
    assert message in str(mistake.value)
    assert message in sandbox.refusal("scan", sandbox.root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_as_any_editor_does(sandbox, encoding):
    sandbox.configure("").write_bytes('ignore = ["Hörbücher"]\r\n'.encode(encoding))
    assert settings.load().ignore == ("Hörbücher",)


def test_storing_a_setting_keeps_the_users_comments(sandbox):
    path = sandbox.configure("# quiet, please\njobs = 1\n")
    settings.store("filing", "copy")
    assert path.read_text() == '# quiet, please\njobs = 1\nfiling = "copy"\n'


def test_the_filing_choice_belongs_to_one_library_and_the_setting_is_the_default(sandbox):
    other = sandbox.folder / "Other"
    other.mkdir()
    sandbox.run("scan", other)
    sandbox.scan()
    assert sandbox.json("filing", "copy")["mode"] == "copy"
    assert sandbox.json("filing", "--library", other)["mode"] is None
    sandbox.configure('filing = "never"')
    assert sandbox.json("filing", "--library", other)["mode"] == "never"
    assert sandbox.json("filing")["mode"] == "copy"
    assert sandbox.json("filing", "default")["mode"] == "never"
