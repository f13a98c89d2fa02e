from tests.agents.games import threat_to_stop
from tests.games.clash.table import position
from zodiac_env.play.cautions import cautions
from zodiac_env.play.session import Session
from zodiac_env.rendering.history import History


def said(table):
    history = History(table.batch.game, ("Ada", "Bo"), [table.batch.raw[0]])
    return cautions(Session(history, [None, None], 0))


def test_a_threat_is_named_with_its_actions():
    assert said(threat_to_stop()) == ["Bo threatens to win with place sun0."]
    assert said(position("virgo", "saturn")) == []


def test_an_empty_supply_is_pointed_out():
    stars = "aries taurus gemini cancer leo virgo libra scorpio capricorn aquarius"
    assert "supply is empty" in said(position("virgo", "saturn", mine=stars, rival_at="sun5"))[-1]
