"""What a newcomer to Clash is told, each thing when it first matters."""

import numpy as np

from zodiac_env.core.game import legal_actions
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.lore import LORE
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import listed

COLOURS = ("gold", "blue")


def lessons(scene: Scene) -> dict[str, Note]:
    view = View(scene)
    game, g, mover, sign = view.game, view.g, view.movers[view.seat], view.signs[view.seat]
    reach, strategic = view.beside(*mover), bool(g["strategic"])
    near = max(view.lines(), key=lambda line: len({*line} & {*mover, *reach}))
    step = f"Your mover is on {listed(mover)}: choose a space beside it to step there"
    found = {
        "goal": Note(
            f"You are {sign.title()}, with the {COLOURS[view.seat % 2]} stars. Fill a line of four "
            "spaces from the rim to the sun, like the one marked, and you win.",
            (*near,),
        ),
        "turn" + " strategic" * strategic: Note(
            f"A turn is two actions, and then you must place a star. {step}."
            if strategic
            else f"A turn is two actions. {step} or, once a turn, to place a star on it.",
            (*reach,),
        ),
    }
    legal = np.array(legal_actions(g))
    if powered := legal[game.uses_power(np.array([g] * len(legal)), legal)].tolist():
        spaces = (game.action_to_string(g, action).split()[1] for action in powered)
        text = f"{sign.title()}'s power can be used now, as an action. {LORE[sign].power}"
        found[f"power {sign}"] = Note(text, (*dict.fromkeys(spaces),))
    if not view.actions_left:
        text = "Now place a star beside your mover. Whoever cannot, loses."
        return found | {"must place": Note(text, (*(it for it in reach if it not in view.stars),))}
    if g["taken"]:
        found["spin"] = Note(
            "An action can also spin a ring, by its button in a corner. The rings inside it ride "
            "along with their stars, so lines form and break.",
            RINGS,
        )
    if prey := view.stars_of(1 - view.seat % 2, (it for it in reach if it not in view.protected)):
        found["remove"] = Note(
            "Once a turn you may remove a star from beside your mover.", (*prey,)
        )
    if view.protected:
        text = (
            "A star with a shield was placed in the last turn, and cannot be removed in this one."
        )
        found["protected"] = Note(text, (*view.protected,))
    return found
