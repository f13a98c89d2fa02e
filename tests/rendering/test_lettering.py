from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env.games.clash.render.rings import EMBLEMS, SUN_EMBLEM
from zodiac_env.rendering import lettering
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.pixels import pixels, stencil
from zodiac_env.rendering.theme import NIGHT, WHITE

STYLE = lettering.Style(12, WHITE)


def test_the_bundled_font_has_every_emblem():
    emblems = [emblem for emblem, _ in (*EMBLEMS.values(), SUN_EMBLEM)]
    absent = "\U0010fffd"
    drawn = {stencil(emblem, 24, False).tobytes() for emblem in (*emblems, absent)}
    assert len(drawn) == len(emblems) + 1 == 26


def test_lines_break_between_words_and_the_last_is_cut_short():
    assert lettering.wrapped("one two\nthree", STYLE, 200, 3) == ["one two", "three"]
    first, last = lettering.wrapped("Small Magellanic Cloud", STYLE, 70, 2)
    assert first == "Small"
    assert last.startswith("Magell")
    assert last.endswith("…")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P", "Zs"], max_codepoint=0x17F), max_size=80))
def test_text_keeps_to_its_width(words):
    canvas = Canvas(200, 30, NIGHT)
    canvas.text((10, 15), words, STYLE, width=60)
    assert (pixels(canvas)[:, 73:] == NIGHT).all()
