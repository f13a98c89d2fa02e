"""On any screen, all that a turn needs is in sight together, and can be read."""

import pytest

from tests.web.pages import press, visit

pytestmark = pytest.mark.slow
SCREENS = [(320, 568), (568, 320), (768, 1024), (1280, 720)]
LONG_NAME = "Augusta Ada King, Countess of Lovelace"
FAULTS = """() => {
    const faults = [], all = (query) => [...document.querySelectorAll(query)];
    const within = (box, room) =>
        box.top >= room.top - 1 && box.bottom <= room.bottom + 1 && box.left >= room.left - 1 && box.right <= room.right + 1;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight), box = (it) => it.getBoundingClientRect();
    for (const it of all(".status, .players li, .board, .notes, .bar button, .advice b, .marks .ring"))
        if (!within(box(it), screen)) faults.push(`out of sight: ${it.outerHTML.slice(0, 60)}`);
    if (!within(box(all(".marks .ring")[0]), box(all(".board")[0]))) faults.push("the hint is hidden");
    for (const it of all("html, .players li, .who"))
        if (it.scrollWidth > it.clientWidth + 1) faults.push(`too wide: ${it.outerHTML.slice(0, 60)}`);
    for (const it of all(".pane text"))
        if (it.getAttribute("font-size") * it.getScreenCTM().a < 8 || it.textContent.endsWith("…"))
            faults.push(`unreadable: ${it.textContent}`);
    return faults;
}"""  # noqa: E501


@pytest.mark.parametrize(("game", "others"), [("clash", 1), ("astrocards", 3)])
def test_the_board_the_turn_the_score_and_the_advice_are_seen_together(server, page, game, others):
    seats = {"name": LONG_NAME, "sign": "leo"}, *["random"] * others
    table = server.start_game(game, *seats)
    while not (view := server.ask(table)[1])["offers"]:
        server.ask(f"{table}/think", {"version": view["version"]})
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.goto("about:blank")
        visit(page, server, table)
        page.keyboard.press("h")
        page.locator(".advice").wait_for()
        assert page.evaluate(FAULTS) == [], (width, height)


def test_the_rules_open_at_their_top(server, page):
    page.set_viewport_size({"width": 320, "height": 568})
    visit(page, server, server.start_game("clash", None, None))
    press(page, "Rules")
    assert page.locator("dialog").evaluate("it => [it.scrollTop, it.scrollHeight > 568]") == [
        0,
        True,
    ]
