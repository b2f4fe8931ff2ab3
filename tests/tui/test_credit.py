from tests.tui.driver import SMALL, browse
from tunetree.library import insight


async def test_the_taste_page_credits_lastfm_when_its_data_counts(stocked, monkeypatch):
    taste = insight.Taste({"style": 1.0}, {"genre": 0.9, "year": 0.7, "last.fm": 0.5}, 0.9, [])
    monkeypatch.setattr(insight, "taste", lambda *_: taste)
    async with browse(stocked, SMALL) as user:
        await user.press("T")
        await user.sees("Artist data from Last.fm", "https://www.last.fm")
