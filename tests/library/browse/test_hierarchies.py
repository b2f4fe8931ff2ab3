"""Tests of finding a group by its name."""


def test_of_two_folders_that_differ_in_case_the_one_typed_is_meant(inline_children, sandbox):
    folders = ("Late night", "late night")
    for folder in folders:
        sandbox.add(f"{folder}/song.flac")
    sandbox.scan()
    for folder in folders:
        assert sandbox.json("tree", folder)["folder"] == str(sandbox / folder)
