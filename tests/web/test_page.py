"""Whole games in real browsers, on screens of every size."""

import re
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.pages import ADA, BO, NEARLY_WON, RECORD, button, moves, pick, play, press, visit
from zodiac_env import load_record
from zodiac_env.records.reading import parse_record
from zodiac_env.registry import make_game

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
SCREENS = [(320, 568), (568, 320), (768, 1024), (1280, 720)]
LONG_NAME = "Augusta Ada King, Countess of Lovelace"
LAYOUT_FAULTS = """() => {
    const faults = [], all = (query) => [...document.querySelectorAll(query)];
    const within = (box, room) =>
        box.top >= room.top - 1 && box.bottom <= room.bottom + 1 && box.left >= room.left - 1 && box.right <= room.right + 1;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight), box = (it) => it.getBoundingClientRect();
    for (const it of all(".status, .players li, .board, .notes, .bar button, .advice b, .marks .ring"))
        if (!within(box(it), screen)) faults.push(`out of sight: ${it.outerHTML.slice(0, 60)}`);
    if (!within(box(all(".marks .ring")[0]), box(all(".board")[0]))) faults.push("the hint is hidden");
    const [pane] = all(".pane"), goesOn = pane.scrollHeight - pane.scrollTop > pane.clientHeight + 1;
    if (goesOn !== all(".goes-on").length > 0) faults.push("no sign that the board goes on");
    for (const it of all("html, .players li, .who"))
        if (it.scrollWidth > it.clientWidth + 1) faults.push(`too wide: ${it.outerHTML.slice(0, 60)}`);
    for (const it of all(".pane text"))
        if (it.getAttribute("font-size") * it.getScreenCTM().a < 8 || it.textContent.endsWith("…"))
            faults.push(`unreadable: ${it.textContent}`);
    return faults;
}"""  # noqa: E501


def play_to_the_end(page):
    """By keyboard: the last offer of the last thing that has one."""
    ended, ready = page.get_by_role("button", name="Rematch"), page.locator(".live, .cover button")
    while True:
        ready.or_(ended).first.wait_for()
        if ended.count():
            return
        if (cover := page.locator(".cover button")).count():
            assert page.locator(".target").count() == 0
            cover.press("Enter")
        played = moves(page).count()
        page.locator(".live").last.press("Enter")
        page.locator(".offer").last.press("Enter")
        moves(page).nth(played).wait_for()


def test_a_game_of_clash_from_the_start_page_to_its_review(server, page):
    page.goto(server.url)
    page.get_by_label("By birthday").fill("5 Aug")
    expect(page.get_by_label("Sign in seat 0")).to_have_value("Leo")
    page.get_by_label("Name in seat 0").fill(MARKUP)
    page.get_by_label("Seat 1", exact=True).select_option("Champion")
    page.get_by_label("Strategic").check()  # in which a side that only spins soon runs out of stars
    press(page, "Start")
    expect(page.locator(".players")).to_contain_text(MARKUP)
    play_to_the_end(page)
    expect(page.locator(".players .won")).to_contain_text("Champion")

    link = page.get_by_role("link", name="Download").get_attribute("href")
    assert parse_record(server.ask(link.removeprefix("api/"))[1]).players == (MARKUP, "Champion")
    press(page, "Review")
    page.get_by_role("button", name=re.compile("lost for good|stood lost")).click()
    expect(page.locator(".verdict")).to_contain_text(f"{MARKUP} played")
    page.keyboard.press("ArrowLeft")
    assert page.locator(".graph polyline").count() == 1 and page.locator("img").count() == 0
    press(page, "Play on from here")
    expect(page.get_by_role("button", name="Resign")).to_be_visible()


def test_the_start_form_offers_the_matchups_handicap(server, page):
    text = make_game("clash", {"signs": ["cancer", "capricorn"]}).handicap().text
    page.goto(server.url)
    page.get_by_label("Even").check()
    page.get_by_label("Sign in seat 0").select_option("Cancer")
    page.get_by_label("Sign in seat 1").select_option("Capricorn")
    expect(page.locator(".handicap")).to_have_text(text)
    press(page, "Start")
    expect(page.locator(".notes")).to_contain_text(text)


@pytest.mark.browsers("firefox")
def test_two_people_play_astrocards_to_the_end(server, page):
    hands = "hands=Tau2,Tau4,Leo2,Gem1,Gem2,ecliptic/Tau3,Leo1,Gem3,Gem4,ecliptic,ecliptic"
    visit(page, server, server.start_from("astrocards", hands, ADA, BO))
    play_to_the_end(page)
    expect(page.locator(".moves")).to_contain_text("claims")
    expect(page.locator(".notes")).to_contain_text("Round 1 ends")


@pytest.mark.browsers("firefox")
def test_a_pasted_position_is_analysed_and_won_by_keyboard(server, page):
    page.goto(f"{server.url}#review")
    page.get_by_label("Position").fill(f"position: {NEARLY_WON}")
    press(page, "Analyse")
    expect(page.locator(".advice")).to_contain_text("Remove the star on sun0. It forces a win.")
    expect(page.locator(".advice")).to_contain_text("a win in this turn, with place sun0.")
    assert page.locator(".marks.hint .ring").count() == 1
    press(page, "Play on from here")
    for played, action in enumerate(["remove sun0", "place sun0"], 1):
        page.locator('.live[data-word="sun0"]').press("Enter")
        page.locator(f'[data-action="{action}"]').press("Enter")
        expect(moves(page)).to_have_count(played)
    expect(page.locator(".status")).to_contain_text("Virgo wins")


@pytest.mark.browsers("firefox")
def test_a_spin_is_previewed_played_kept_and_taken_back(server, page):
    visit(page, server, server.start_game("clash", None, None))
    page.locator('.live[data-word="outer"]').click()
    picture = page.locator(".board svg > g").first
    before = picture.inner_html()
    press(page, "Preview")
    page.wait_for_function("() => document.getAnimations().length")
    previewed = picture.inner_html()
    assert previewed != before and moves(page).count() == 0
    page.keyboard.press("Escape")
    assert picture.inner_html() == before

    play(page, "outer", "spin outer")
    expect(moves(page)).to_have_count(1)
    page.reload()
    expect(moves(page)).to_have_count(1)
    assert picture.inner_html() == previewed
    page.keyboard.press("u")
    expect(moves(page)).to_have_count(0)
    pick(page, "sun0")
    expect(page.locator(".refusal")).to_contain_text("Sun0 is not next to your mover")


@pytest.mark.browsers("firefox")
def test_two_agents_are_watched_with_a_pause_that_outlasts_a_reload(server, page):
    visit(page, server, server.start_game("clash", "random", "random"))
    moves(page).nth(1).wait_for()
    press(page, "Pause")
    expect(page.get_by_role("button", name="Step")).to_be_enabled()
    played = moves(page).count()
    press(page, "Step")
    expect(moves(page)).to_have_count(played + 1)
    page.reload()
    expect(button(page, "Go on")).to_be_visible()
    page.wait_for_timeout(1200)
    assert moves(page).count() == played + 1


def test_thinking_shows_and_is_cancelled(server, page):
    visit(page, server, server.start_game("clash", "slow.py:act", "slow.py:act"))
    expect(page.locator(".busy")).to_contain_text("Getting ready for slow.py:act")
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Go on")).to_be_visible()


def test_play_with_window_opens_that_very_game(started, page, tmp_path):
    flags = ["--against", "random", "--hints", "greedy", "--name", "Ada", "--option", "max_turns=9"]
    server = started("play", "--window", "--position", NEARLY_WON, "--save", "game.txt", *flags)
    page.goto(server.opened)
    press(page, "Hint")
    expect(page.locator(".advice")).to_contain_text("According to Easy")
    play(page, "sun0", "remove sun0")
    expect(moves(page)).to_have_count(1)
    assert load_record(tmp_path / "game.txt").actions == ["remove sun0"]
    play(page, "sun0", "place sun0")
    press(page, "Rematch")
    expect(moves(page)).to_have_count(0)
    expect(page.locator(".status")).to_contain_text("9 turns left")
    expect(page.locator(".players")).to_contain_text("Ada")
    assert "zodiac replay game.txt" in server.stop(signal.SIGINT)


def test_replay_with_window_shows_the_actions_asked_for(started, page):
    page.goto(started("replay", RECORD, "--window", "--from", -3).opened)
    expect(moves(page)).to_have_count(3)
    page.keyboard.press("End")
    expect(page.locator(".status")).to_contain_text("wins")


@pytest.mark.parametrize("in_notebook", [False, True])
def test_a_replay_needs_no_server(zodiac, page, tmp_path, in_notebook):
    name = "</script><img src=x>"
    Path("game.txt").write_text(RECORD.read_text().replace("player 0: ", f"player 0: {name}"))
    if in_notebook:
        Path("game.html").write_text(load_record("game.txt")._repr_html_(), "utf-8-sig")
    else:
        assert zodiac("replay", "game.txt", "--html", "game.html", "--agent", "search:2")[0] == 0
    page.goto((tmp_path / "game.html").as_uri())
    shown = page.frame_locator("iframe") if in_notebook else page
    expect(shown.locator(".players")).to_contain_text(name)
    shown.get_by_role("button", name="End (End)").click()
    expect(shown.locator(".status")).to_contain_text("wins")
    assert shown.locator(".graph").count() == (not in_notebook)


@pytest.mark.browsers("chromium", "firefox")
@pytest.mark.parametrize(("game", "others"), [("clash", 1), ("astrocards", 3)])
def test_the_board_the_turn_the_score_and_the_advice_are_seen_together(server, page, game, others):
    seats = {"name": LONG_NAME, "sign": "leo"}, *["random"] * others
    table = server.start_game(game, *seats)
    while not (view := server.ask(table)[1])["offers"]:
        server.ask(f"{table}/think", {"version": view["version"]})
    visit(page, server, table)
    page.keyboard.press("h")
    page.locator(".advice").wait_for()
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for _ in range(50):  # while the board for this screen is fetched
            page.wait_for_timeout(200)
            if not (faults := page.evaluate(LAYOUT_FAULTS)):
                break
        assert faults == [], (width, height)


def test_the_rules_open_at_their_top(server, page):
    page.set_viewport_size({"width": 320, "height": 568})
    visit(page, server, server.start_game("clash", None, None))
    press(page, "Rules")
    assert page.locator("dialog").evaluate("it => [it.scrollTop, it.scrollHeight > 568]") == [
        0,
        True,
    ]
