"""What the tests in a browser do again and again."""

from pathlib import Path

from playwright.sync_api import expect

RECORD = Path(__file__).parents[2] / "docs" / "images" / "clash.txt"
# Seat 0 wins by removing the star on sun0 and placing its own there.
NEARLY_WON = "signs=virgo,cancer rings=0,0,0 movers=sun1/cancer stars=aries,jupiter,venus/sun0"
ADA, BO = {"name": "Ada"}, {"name": "Bo"}
expect.set_options(timeout=120_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def pick(page, word):
    page.locator(f'.target[data-word="{word}"]').click()


def play(page, word, action):
    played = moves(page).count()
    pick(page, word)
    page.locator(f'[data-action="{action}"]').click()
    moves(page).nth(played).wait_for()


def moves(page):
    return page.locator(".moves > li")


def visit(page, server, game):
    page.goto(server.address(game))
    page.locator(".viewer").wait_for()
