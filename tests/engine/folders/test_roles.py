"""The roles that folders get from their names, their tags and their siblings."""

import pytest

from tunetree.engine.catalog.folder_tags import name_matches_tags, name_similarity
from tunetree.engine.folders.roles import infer_roles
from tunetree.engine.paths import ancestors
from tunetree.storage.scanned.folders import Folder
from tunetree.storage.scanned.tags import TaggedFile, Tags


def roles(paths, named_after_tags=(), chosen=None, similarities=None):
    every = sorted({above for path in paths for above in ancestors(path)})
    found = {"": Folder(0, "")}
    for parent in ["", *every]:
        children = [path for path in every if path.rpartition("/")[0] == parent]
        folders = [
            Folder(
                1,
                p,
                named_after_tags=p in named_after_tags,
                chosen_role=(chosen or {}).get(p),
                tag_similarity="similar"
                if p in named_after_tags
                else (similarities or {}).get(p, "different"),
            )
            for p in children
        ]
        found |= dict(zip(children, infer_roles(found[parent], folders), strict=True))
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
        ("Prince", "Prince & The Revolution", None),
        ("Prince & The Revolution", "Prince", None),
        ("Nina", "Nina (feat. Guest)", None),
        ("Nina", "Nina vs. Guest", None),
        ("Metalica", "Metallica", None),
        ("Alanis Morrisette", "Alanis Morissette", None),
    ],
)
def test_a_folders_name_matches_its_tags_loosely(folder, artist, album):
    assert name_matches_tags(folder, [Tags(artists=(artist,), album=album)])


@pytest.mark.parametrize("folder", ["Rock", "Blue", "Bar jazz", "80s", "Like Kid Rock"])
def test_a_word_in_common_is_no_match(folder):
    assert not name_matches_tags(folder, [Tags(artists=("Kid Rock",), album="Kind of Blue")])


@pytest.mark.parametrize(
    ("folder", "artist"),
    [("Dance", "Dance With The Dead"), ("Winner", "Sinner"), ("Electronic", "Electronica")],
)
def test_a_taste_is_not_taken_for_a_short_or_misspelt_artist(folder, artist):
    assert not name_matches_tags(folder, [Tags(artists=(artist,))])


@pytest.mark.parametrize(
    ("folder", "tags", "expected"),
    [
        ("Bach/Suites", {"personnel": ("Johann Sebastian Bach",)}, "similar"),
        ("J.S. Bach/Suites", {"album": "Bach: Cello Suites"}, "similar"),
        ("Hendrix/Axis", {"artists": ("The Jimi Hendrix Experience",)}, "similar"),
        ("Miles Davis Quintet/Relaxin", {"artists": ("Miles Davis",)}, "similar"),
        ("Now Music 47", {"album": "Now That's What I Call Music 47"}, "similar"),
        ("Workout/Trio/Hits", {"album": "Workout Hits"}, "different"),
        ("Beach/Beach House/Bloom", {"artists": ("Beach House",)}, "different"),
        ("Rock/Cocky", {"artists": ("Kid Rock",)}, "different"),
        ("Dinner", {"artists": ("Dinner Party",)}, "different"),
        ("Rain", {"title": "Rain - Live"}, "different"),
        ("Nameless/Demos", {"artists": (), "album": "Demos"}, "untagged"),
    ],
)
def test_tags_may_resemble_a_name_that_they_do_not_repeat(folder, tags, expected):
    tags = Tags(**{"artists": ("Trio",)} | tags)
    track = TaggedFile(1, folder, "1", 0, False, False, None, None, tags)
    assert name_similarity(folder.split("/")[0], [track]) == expected


def test_one_artist_of_the_folders_name_among_many_does_not_make_a_catalog():
    assert not name_matches_tags(
        "Lounge", [Tags(artists=(name,)) for name in ("Lounge", "Trio", "Duo")]
    )
    assert not name_matches_tags("Lounge", [Tags()])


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
                "R&B",
                "D & B",
                "静",
                "🔥",
                "120-128",
            )
        ),
        *(
            (name, "catalog")
            for name in ("A", "0-9", "A-F", "#", "FLAC", "MP3 320", "1999", "Albums", "My Music")
        ),
        *(
            (name, "catalog")
            for name in ("Singles & EPs", "Disk", "CD1", "Disc 2", "Various Artists")
        ),
        *((name, "inbox") for name in ("2024-03-01", "20240301", "March 2024", "01.03.2024")),
        *((name, "inbox") for name in ("Beatport 2024-03", "2024-03 Promos", "2024/03")),
        *((name, "inbox") for name in ("Music/inbox", "Disk 2/2024-03/Techno")),
        *((name, "catalog") for name in ("Dance/2024-03", "Dance/Singles", "Compilations/2024-03")),
        *((name, "taste") for name in ("Music/Dance", "Disk 2/Dance", "1999/Party", "Drive")),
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
    found = roles(["FLAC/Bar jazz/Trio/Bootlegs"], named_after_tags=["FLAC/Bar jazz/Trio"])
    assert [found[path] for path in ancestors("FLAC/Bar jazz/Trio/Bootlegs")] == [
        "catalog", "taste", "catalog", "catalog",
    ]  # fmt: skip


def test_an_album_with_the_name_of_a_date_or_an_inbox_is_catalog():
    paths = ["1977-05-08", "Albums/New", "Trio/2024-03-01", "Trio/1999"]
    found = roles(paths, named_after_tags=["1977-05-08", "Albums/New", "Trio"])
    assert {found[path] for path in paths} == {"catalog"}


@pytest.mark.parametrize(
    ("tags", "artists", "role"),
    [
        ("different", 12, "taste"),
        ("untagged", 12, "catalog"),
        ("untagged", 4, "taste"),
        ("similar", 4, "catalog"),
        ("similar", 0, "taste"),
        ("unread", 0, "catalog"),
    ],
)
def test_siblings_decide_only_where_the_tags_do_not(tags, artists, role):
    names = [f"Artist {n}" for n in range(artists)]
    paths = [*names, "Odd", "Workout", "Dinner", "inbox"]
    assert roles(paths, names, similarities={"Odd": tags})["Odd"] == role
    assert roles(paths, names, {"Odd": "taste"}, {"Odd": tags})["Odd"] == "taste"


def test_unread_siblings_do_not_change_an_untagged_folder():
    unread = [Folder(n, f"Artist {n}") for n in range(12)]
    for role in ("taste", "catalog"):
        untagged = Folder(99, "Odd", role=role, tag_similarity="untagged")
        assert infer_roles(Folder(0, ""), [untagged, *unread])[0].role == role
