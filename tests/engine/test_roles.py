import pytest

from tunetree.engine.roles import infer, mirrors
from tunetree.engine.walk import ancestors
from tunetree.storage.folders import Folder
from tunetree.storage.tags import Tags


def roles(paths, mirroring=(), chosen=None):
    every = sorted({above for path in paths for above in ancestors(path)})
    found = {"": Folder(0, "")}
    for parent in ["", *every]:
        own = [path for path in every if path.rpartition("/")[0] == parent]
        folders = [
            Folder(1, p, mirrors=p in mirroring, chosen_role=(chosen or {}).get(p)) for p in own
        ]
        found |= dict(zip(own, infer(found[parent], folders), strict=True))
    return {path: folder.role for path, folder in found.items()}


@pytest.mark.parametrize(
    ("folder", "artist", "album"),
    [
        ("Miles Davis", "Miles Davis", "Kind of Blue"),
        ("1959 - Kind of Blue", "Miles Davis", "Kind of Blue"),
        ("Kind Of Blue (1959) [FLAC]", "Miles Davis", "Kind of Blue (Legacy Edition)"),
        ("Miles_Davis-Kind_Of_Blue-WEB-1959-GRP", "Miles Davis", "Kind of Blue"),
        ("Columbia CL1355 - Kind of Blue", "Miles Davis", "Kind of Blue"),
        ("1959 Kind of Blue CD2", "Miles Davis", "Kind of Blue"),
        ("1999", "Prince", "1999"),
        ("Davis, Miles", "Miles Davis", None),
        ("AC_DC", "AC/DC", None),
        ("ACDC", "AC/DC", None),
        ("Beatles, The", "The Beatles", None),
        ("Bjork", "Björk", None),
        ("Simon and Garfunkel", "Simon & Garfunkel", None),
        ("Dont Look Back", "Boston", "Don't Look Back"),
        (
            "The Rise and Fall of Ziggy Stardust an",
            "Bowie",
            "The Rise and Fall of Ziggy Stardust and the Spiders",
        ),
        ("!!!", "!!!", None),
    ],
)
def test_a_folder_mirrors_its_tags_loosely(folder, artist, album):
    assert mirrors(folder, [Tags(artists=(artist,), album=album)])


@pytest.mark.parametrize("folder", ["Rock", "Blue", "Bar jazz", "80s", "Like Kid Rock"])
def test_a_word_in_common_is_no_mirror(folder):
    assert not mirrors(folder, [Tags(artists=("Kid Rock",), album="Kind of Blue")])


def test_one_namesake_among_many_does_not_make_a_catalog():
    assert not mirrors("Lounge", [Tags(artists=(name,)) for name in ("Lounge", "Trio", "Duo")])
    assert not mirrors("Lounge", [Tags()])


@pytest.mark.parametrize(
    ("name", "role"),
    [
        *(
            (name, "taste")
            for name in (
                "80s",
                "1990s",
                "Bar jazz",
                "New Wave",
                "Side projects",
                "静",
                "🔥",
                "120-128",
            )
        ),
        *(
            (name, "catalog")
            for name in ("A", "0-9", "#", "FLAC", "MP3 320", "2024-03-01", "20240301", "1999")
        ),
        *(
            (name, "catalog")
            for name in ("March 2024", "01.03.2024", "CD1", "Disc 2", "Various Artists")
        ),
        *((name, "catalog") for name in ("Compilations", "Non-Album", "[Unknown Album]")),
        *(
            (name, "inbox")
            for name in ("inbox", "_Inbox", "00 New Music", "To Sort", "Downloads", "UNSORTED")
        ),
    ],
)
def test_some_names_decide_the_role(name, role):
    assert roles([name])[name] == role


def test_an_inbox_is_at_the_top_and_takes_in_all_below_it():
    found = roles(["inbox/Bar jazz", "Dance/New"])
    assert (found["inbox/Bar jazz"], found["Dance/New"]) == ("inbox", "taste")


def test_taste_lies_below_a_format_but_not_below_an_artist():
    found = roles(["FLAC/Bar jazz/Trio/Bootlegs"], mirroring=["FLAC/Bar jazz/Trio"])
    assert [found[path] for path in ancestors("FLAC/Bar jazz/Trio/Bootlegs")] == [
        "catalog", "taste", "catalog", "catalog",
    ]  # fmt: skip


def test_many_catalog_siblings_make_a_catalog_unless_the_user_says_otherwise():
    artists = [f"Artist {n}" for n in range(12)]
    assert roles([*artists, "Untagged"], artists)["Untagged"] == "catalog"
    assert roles([*artists[:4], "Untagged"], artists)["Untagged"] == "taste"
    assert roles([*artists, "Party"], artists, {"Party": "taste"})["Party"] == "taste"
