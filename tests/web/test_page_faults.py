"""What people did with the page, and what it must do then. Each was once a fault."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import ADA, BO, RECORD, button, moves, pick, play, press, visit
from zodiac_env import load_record

pytestmark = pytest.mark.slow
HANDS = "hands=Tau2,Tau4,Leo2,ecliptic/Tau3,Leo1,Gem4,ecliptic,ecliptic"
# Ada may walk away from Bo's threat to place a star on sun0.
THREAT = "signs=virgo,leo rings=0,0,0 movers=saturn/sun5 stars=-/aries,jupiter,venus"
# She misses a win and allows his, which is a blunder whatever the champion's weights.
RACE = "movers=sun2/sun5 stars=libra,pluto,mars/aries,jupiter,venus taken=1"
BLUNDER = f"""zodiac record 1
game: clash v0
options: {{}}
player 0: Ada
player 1: Bo
position: signs=virgo,leo rings=0,0,0 {RACE}
0: move ceres
1: place sun0
result: finished winners=1
"""


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_covered_for(page, name):
    page.wait_for_timeout(300)
    expect(page.locator(".cover")).to_contain_text(f"I am {name}")
    assert page.locator(".target").count() == 0


def tap_again_over(page, locator, spot):
    """Whatever the layout, the second tap finds this thing under the finger."""
    locator.evaluate(
        """(it, [x, y]) => {
            const { left, top, width, height } = it.getBoundingClientRect();
            it.style.translate = `${x - left - width / 2}px ${y - top - height / 2}px`;
        }""",
        spot,
    )
    page.mouse.click(*spot)


def hold_timers(page):
    """So that two taps are a double tap however busy this computer is."""
    page.evaluate("() => { const wait = setTimeout; setTimeout = (f) => wait(f, 1e6) }")


@pytest.mark.parametrize("how", ["double click", "Enter held"])
def test_the_end_of_a_turn_does_not_uncover_the_next_hand(server, page, how):
    visit(page, server, server.start_from("astrocards", HANDS, ADA, BO))
    page.locator(".cover button").press("Enter")
    page.locator('[data-word="Tau2"]').press("Enter")
    if how == "double click":
        hold_timers(page)
        page.mouse.click(*(spot := centre(page.locator('[data-action="add Tau2"]'))))
        tap_again_over(page, button(page, "I am Bo: show my hand"), spot)
    else:
        page.keyboard.down("Enter")
        button(page, "I am Bo: show my hand").wait_for()
        page.keyboard.down("Enter")  # which repeats
        page.keyboard.up("Enter")
        page.keyboard.press("Enter")
    assert_covered_for(page, "Bo")


def test_a_hand_is_covered_again_when_its_turn_comes_back_past_agents(server, page):
    hands = "hands=Tau1,Tau2,Leo1,Leo2,ecliptic/Tau3,Leo3/Leo4,ecliptic"  # Bo has none of Taurus
    visit(page, server, server.start_from("astrocards", hands, ADA, "random", BO))
    press(page, "I am Ada: show my hand")
    play(page, "Tau1", "add Tau1")
    expect(page.locator(".moves")).to_contain_text("Bo is skipped")
    assert_covered_for(page, "Ada")


def test_a_double_tap_on_a_space_only_opens_its_menu(server, page):
    visit(page, server, server.start_from("clash", THREAT, ADA, BO))
    hold_timers(page)
    page.mouse.click(*(spot := centre(page.locator('[data-word="chiron"]'))))
    page.locator(".offers").evaluate("it => it.style.overflow = 'visible'")
    tap_again_over(page, page.locator(".offer").first, spot)
    page.wait_for_timeout(300)
    assert moves(page).count() == 0 and page.locator(".offer").count() == 2


def test_the_start_form_takes_the_last_word_on_a_sign_and_is_kept(server, page):
    page.goto(server.url)
    birthday, sign = page.get_by_label("By birthday"), page.get_by_label("Sign in seat 0")
    for typed, said in ((("1/1", "2/1990"), "ambiguous"), (("February 3", "0"), "not a date")):
        birthday.fill(typed[0])  # on the way, it is a date
        expect(sign).not_to_have_value("Any sign")
        birthday.fill("".join(typed))
        expect(page.locator(".dated")).to_contain_text(said)
        assert sign.input_value() == "Any sign"
    birthday.fill("5 August")
    page.get_by_role("button", name="Virgo").click()
    page.get_by_label("Name in seat 0").press_sequentially("Ada")
    page.get_by_label("Seat 1", exact=True).select_option("Beginner")
    page.get_by_role("link", name="Learn").click()
    page.get_by_role("button", name="Learn Astrocards").wait_for()
    page.get_by_role("link", name="Play").click()
    press(page, "Start")
    expect(page.locator(".players")).to_contain_text(re.compile("Ada Virgo.*Beginner"))


def test_whoever_resigns_is_named_with_the_winner_here_and_under_games(server, page):
    page.goto(f"{server.url}#learn")
    game = server.start_from("clash", THREAT, ADA, BO)
    visit(page, server, game)
    press(page, "Resign")
    press(page, "Bo resigns")
    expect(page.locator(".status")).to_contain_text(re.compile("Virgo wins.*Bo resigned"))
    assert server.ask(f"{game}/record")[1].endswith("resigned: 1\nresult: resigned winners=0\n")
    page.get_by_role("link", name="Games").click()
    row = page.locator(f'.kept li:has([href$="{game[-16:]}"])')
    expect(row).to_contain_text(
        re.compile(r"Ada \(Virgo\) v Bo \(Leo\)Ada won: Bo resigned.*\d:\d")
    )

    row.get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_have_text("This game cannot be opened")
    page.evaluate("history.back()")
    page.get_by_role("button", name="Learn Astrocards").wait_for()


def test_the_page_outlasts_its_server_and_asks_who_plays_for_an_absent_agent(started, page):
    server = started()
    game = server.start_game("clash", "slow.py:act", "slow.py:act")
    server.ask(f"{game}/pause", {"paused": True})
    visit(page, server, game)
    page.get_by_role("link", name="Games").click()
    page.locator(".kept").wait_for()
    server.kill()
    page.evaluate("history.back()")
    expect(page.locator("#offline")).to_be_visible()
    server.start(agents=None)
    expect(page.locator(".ask")).to_contain_text("started without slow.py:act")
    expect(page.locator("#offline")).to_be_hidden()
    page.get_by_label("Who plays instead").select_option("Beginner")
    page.locator(".ask button").click()
    expect(page.locator(".players")).to_contain_text(re.compile("Beginner #0.*Beginner #1"))


def test_a_damaged_record_is_explained_until_it_is_mended_and_then_reviewed(server, page, tmp_path):
    page.goto(f"{server.url}#review")
    (file := tmp_path / "game.txt").write_text(BLUNDER.replace("0: move", "1: move"))
    page.get_by_label("Record").set_input_files(file)
    expect(page.locator("main")).to_contain_text("line 7: seat 0 is on turn")
    assert page.get_by_label("Record").input_value() == ""  # or a browser would see no change
    file.write_text(BLUNDER)
    page.get_by_label("Record").set_input_files(file)

    moves(page).filter(has=page.locator(".blunder")).click()
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text(re.compile("Blunder. Ada played move ceres.*Bo win with place"))
    assert page.locator(".marks .warns").count() > 0
    verdict.get_by_role("button").click()
    expect(verdict).to_contain_text(re.compile("Better was place sun3.* It wins at once"))
    expect(page.locator(".moves [aria-current]")).to_contain_text("move ceres")

    page.get_by_label("Opponent").select_option("Beginner")
    page.locator(".viewer").press("End")
    expect(verdict).to_contain_text("Bo played")
    press(page, "Next mistake")
    expect(verdict).to_contain_text("Blunder")
    press(page, "Play on from here")
    expect(page.locator(".players")).to_contain_text("Beginner")
    expect(moves(page).locator(".who")).to_have_text(["Ada"])


def test_every_key_counts_and_the_focus_stays(server, page):
    game = server.start_game("clash", ADA, BO)
    for version in range(28):
        server.ask(f"{game}/act", {"version": version, "action": "spin sun"})
    visit(page, server, game)
    page.wait_for_function("() => document.querySelector('.moves').scrollTop > 0")  # to the last
    page.get_by_label("Tips").focus()
    burst = """keys => keys.forEach((key) => document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key, bubbles: true })))"""
    page.evaluate(burst, ["ArrowLeft"] * 6 + ["ArrowRight"])
    expect(page.locator(".moves [aria-current]")).to_have_attribute("data-number", "23")
    page.evaluate(burst, ["u", "U", "H"])
    page.locator(".advice").wait_for()
    assert moves(page).count() == 26
    expect(page.get_by_label("Tips")).to_be_focused()


def test_part_of_a_replay_marks_only_its_own_actions(zodiac, page, tmp_path):
    flags = "--html", "part.html", "--agent", "search:2", "--from", 10, "--to", 14
    assert zodiac("replay", RECORD, *flags)[0] == 0
    page.goto((tmp_path / "part.html").as_uri())
    actions = load_record(RECORD).actions
    for number in (11, 14):
        page.locator(f'.moves [data-number="{number}"]').click()
        expect(page.locator(".moves [aria-current]")).to_contain_text(actions[number - 1])
        expect(page.locator(".verdict")).to_contain_text(f"played {actions[number - 1]}")
    film = page.evaluate("JSON.parse(document.getElementById('film').textContent).analysis")
    named = [it["number"] for it in film["steps"] + film["lost"]] + film["mistakes"]
    assert set(named) == {11, 12, 13, 14}


def test_a_first_game_teaches_in_place_and_warns_before_a_loss(server, page):
    visit(page, server, server.start_from("clash", THREAT.replace("virgo", "aries"), ADA, BO))
    expect(page.locator(".warning")).to_have_text("Bo threatens to win with place sun0.")
    for words in ("Fill a line of four", "A turn is two actions", "Aries's power can be used now"):
        expect(page.locator(".lesson")).to_contain_text(words)
        assert page.locator(".marks .noted:not(.warns)").count() > 0
        button(page, "Got it").press("Enter")
    page.reload()
    play(page, "chiron", "place chiron")
    expect(page.locator(".lesson")).to_contain_text("spin a ring")
    pick(page, "gemini")
    expect(page.locator(".offers")).to_contain_text("It lets Bo win with place sun0.")
    expect(page.locator(".refusal")).to_have_text("You may place only once a turn.")


def test_a_guided_game_starts_at_once_even_where_nothing_can_be_stored(server, page):
    page.goto(f"{server.url}#learn")
    page.evaluate("() => { Storage.prototype.getItem = Storage.prototype.setItem = null }")
    press(page, "Learn Astrocards")
    expect(page.locator(".lesson")).to_contain_text("The most points win")
    press(page, "Got it")
    expect(page.locator(".lesson")).to_contain_text("open its set")
