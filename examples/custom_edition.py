"""Make an Astrocards edition of your own, save it for a spreadsheet, and play it."""

import argparse
from dataclasses import replace

import zodiac_env
from zodiac_env import astrocards_v0
from zodiac_env.games.astrocards.edition import Card, Edition, load_edition
from zodiac_env.games.astrocards.following import following_edition

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", default="my-edition.csv")
path = parser.parse_args().out

# Other constellations and objects from the built-in catalogue, then one card put back by hand.
standard = load_edition()
drawn = following_edition(7, standard)
favourite = replace(standard.sets["Tau"][0], id="Tau4")
mine = Edition("mine", tuple(favourite if c.id == "Tau4" else c for c in drawn.cards))
mine.save(path, overwrite=True)


def northerly(card: Card) -> float:
    """Any function of a card is a scoring: here, a point for each 10° from the south pole."""
    return round(((card.dec or 0) + 90) / 10)


env = astrocards_v0.env(edition=path, scoring=northerly)
env.reset(seed=0)
greedy = zodiac_env.load_agent("greedy")
for agent in env.agent_iter():
    env.step(None if env.terminations[agent] else greedy.act(env))

print("Taurus:", ", ".join(card.name for card in env.edition.sets["Tau"]))
print("scores:", env.scores)
