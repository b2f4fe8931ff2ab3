import pytest

from tunetree.library import TunetreeError, settings


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('# mine\n\nfilling = "move"', "line 3: `filling` is no setting; did you mean `filing`?"),
        ('jobs = 2\nfiling = "shuffle"', "line 2: `filing` must be one of"),
        ("jobs = true", "line 1: `jobs` must be a number"),
        ('ignore = "Podcasts"', "line 1: `ignore` must be a list"),
        ('sources_off = ["gossip"]', "line 1: `sources_off`"),
        ("jobs = 2\nfiling = move\n", "line 2, column 10); correct `filing = move`"),
        ("[mpd]\nplays = true", "line 1: `mpd` is no setting"),
    ],
)
def test_a_mistake_names_the_key_and_the_line(sandbox, text, said):
    sandbox.configure(text)
    with pytest.raises(TunetreeError) as mistake:
        settings.load()
    assert said in str(mistake.value)
    assert said in sandbox.refusal("scan", sandbox.root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_as_any_editor_does(sandbox, encoding):
    sandbox.configure("").write_bytes('ignore = ["Hörbücher"]\r\n'.encode(encoding))
    assert settings.load().ignore == ("Hörbücher",)


def test_storing_a_setting_keeps_the_users_comments(sandbox):
    path = sandbox.configure("# quiet, please\njobs = 1\n")
    settings.store("filing", "copy")
    assert path.read_text() == '# quiet, please\njobs = 1\nfiling = "copy"\n'
