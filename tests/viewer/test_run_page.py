import pytest

from tests.real_bugs import make_bugs, play
from tests.viewer.exhibits import LOCKED_LOG, SECRETS

pytestmark = [pytest.mark.browser, pytest.mark.anyio]


async def test_the_table_has_no_grade_or_label_until_asked(view, exhibit):
    visit = await view(exhibit.run)
    assert await visit.texts(".outcome") == [
        "orders · edge · availability 2 calls",
        "ledger · infrastructure · availability 3 calls",
    ]
    await visit.click("text=Compare")
    data = b"".join(e.body for e in visit.exchanges if "/api/" in e.request.url)
    assert b"The database is locked." in data
    assert [word for word in (*SECRETS.values(), "exact", "seen_in") if word.encode() in data] == []

    await visit.go("run")
    await visit.click("text=Show answers")
    assert await visit.texts(".outcome .mark") == ["✕", "✓"]
    assert await visit.texts(".cell .big") == ["0%", "100%"]
    assert SECRETS["scenario"] in await visit.text("tbody")
    await visit.click("text=Hide answers")
    assert SECRETS["scenario"] not in await visit.text("tbody")


async def test_an_episode_shows_what_was_seen_cited_and_missed(view, exhibit):
    visit = await view(exhibit.run)
    await visit.click("text=Show answers")
    await visit.click(".outcome.good")
    assert await visit.texts(".decisive .line") == [
        "1 Holds “locked” call 2 seen cited",
        "2 Holds “503” call 1 seen not cited",
        "3 Holds “locked” missed cited, but never shown",
    ]
    assert await visit.texts(".code-line.causal > span") == ["10", "11", "12"]
    assert await visit.texts(".code-line.submitted > span") == ["12", "13", "14"]

    await visit.page.get_by_role("button", name="call 2").click()
    await visit.click(f".call-row[open] a:text('{LOCKED_LOG}')")
    assert "database is locked" in await visit.text(".inspector")


async def test_two_episodes_stand_side_by_side(view, exhibit):
    visit = await view(exhibit.run)
    await visit.click("text=Show answers")
    await visit.click(".outcome.bad")
    await visit.choose("other episode", "scripted/code")
    browser, code = await visit.texts(".diagnosis")
    assert "Wrong" in browser and "cannot be known" in browser
    assert "Exact" in code
    left, right = [await d.bounding_box() for d in await visit.page.locator(".diagnosis").all()]
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]


async def test_real_bugs_are_graded_by_their_lines(view, tmp_path):
    bugs = make_bugs(tmp_path / "bugs", 5)
    play(tmp_path / "run", bugs, "code", [(13, 13), (13, 13), (11, 16), (), None])
    visit = await view(tmp_path / "run")
    await visit.click("text=Show answers")
    assert sorted(await visit.texts(".outcome .mark")) == sorted("✓✓~✕✕")
    card = await visit.text(".cell")
    assert "50% localization on 5" in card and "95% interval" in card and "60% by file" in card
    assert await visit.texts(".outcome.warn") == ["~ 50% · part2.py:11 1 call"]
    await visit.click(".outcome.warn")
    assert "Localization 50%" in await visit.text(".diagnosis")
