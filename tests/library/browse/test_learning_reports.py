def test_evaluate_tells_what_the_view_itself_has_learned_by_now(inline_children, stocked):
    stocked.run("view", "set", "learned", "--method", "plain")
    for second, path in enumerate(("Loud/rock0.flac", "Loud/rock1.flac")):
        stocked.play(path, at=1_700_000_000 + second)
    report = stocked.json("evaluate")
    assert "sittings" in report["sources"]
    assert report["facets"] in [view["facets"] for view in stocked.json("view", "list")]


def test_a_library_whose_tracks_are_all_missing_says_so(inline_children, sandbox):
    sandbox.add("a.flac")
    (sandbox / "cover.jpg").touch()
    sandbox.scan()
    (sandbox / "a.flac").unlink()
    sandbox.scan()
    assert "or missing; see" in sandbox.refusal("questions")
    assert "is missing; see" in sandbox.attempt("tree").err
