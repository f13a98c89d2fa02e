"""One game of Clash, set up and read in the words of the rules.

With the rings at (0, 0, 0), each column is a line and each row a ring:

    aries  taurus  gemini  cancer  leo  virgo  libra  scorpio  sagittarius  capricorn  aquarius  pisces
    jupiter        saturn          chiron      pluto           neptune                 uranus
    venus          mercury         ceres       mars            earth                   moon
    sun0           sun1            sun2        sun3            sun4                    sun5
"""  # noqa: E501

from tests.games.contracts import fields, legal_ids, lists
from zodiac_env import make_batch


def names(text):
    return set(text.split())


class Table:
    def __init__(self, batch):
        self.batch = batch

    @classmethod
    def new(cls, signs, rings, **options):
        """A game at its start."""
        batch = make_batch("clash", 1, seed=0, signs=signs, **options)
        batch.reset(options={"rings": rings})
        return cls(batch)

    def play(self, *actions):
        for action in actions:
            self.batch.step([self.batch.string_to_action(action)])
        return self

    def until_turn_of(self, seat):
        while self.seat != seat:
            self.play("spin sun")
        return self

    @property
    def legal(self):
        return sorted(legal_ids(self.batch))

    def targets(self, verb):
        """What follows `verb` in the legal actions."""
        return {text.partition(" ")[2] for text in self.legal if text.startswith(f"{verb} ")}

    def movers(self, seat):
        return set(lists(fields(self.batch.position())["movers"], self.batch.players)[seat])

    def stars(self, side):
        return set(lists(fields(self.batch.position()).get("stars"), 2)[side])

    @property
    def rings(self):
        return tuple(map(int, fields(self.batch.position())["rings"].split(",")))

    @property
    def seat(self):
        return self.batch.seat[0]

    @property
    def rewards(self):
        return self.batch.rewards[0].tolist()

    @property
    def result(self):
        if self.batch.truncated[0]:
            return "truncated"
        return f"won by side {self.rewards.index(1)}" if self.batch.done[0] else None


def position(
    sign, at, mine="", theirs="", rival="virgo", rival_at="pisces", rings=(0, 0, 0), **options
):
    """Seat 0 plays `sign`, stands `at` a space and is about to begin a turn."""

    def by_side(*sides):
        return "/".join(",".join(spaces.split()) or "-" for spaces in sides)

    batch = make_batch("clash", 1, seed=0, **options)
    text = (
        f"signs={sign},{rival} rings={','.join(map(str, rings))} "
        f"movers={by_side(at, rival_at)} stars={by_side(mine, theirs)}"
    )
    batch.reset(options={"position": text})
    return Table(batch)
