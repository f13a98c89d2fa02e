"""What a newcomer to Astrocards is told, each thing when it first matters."""

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import GROUPS
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene


def lessons(scene: Scene) -> dict[str, Note]:
    view = View(scene)
    hand = view.hands[view.seat]
    found = {
        "goal": Note(
            "The most points win. A constellation is a set of four cards: you score the cards that "
            "you add to a set, and all four if you claim it once it is complete."
        )
    }
    if view.opening:
        cost = (
            "It scores its points."
            if view.game.options["score_openings"]
            else "It scores nothing, so a cheap card is best, from a set that you hold more of."
        )
        found["open"] = Note(f"Choose a bright card, to open its set on the table. {cost}")
    else:
        found["add"] = Note(
            "Add cards to one open set, and score their points. You must add if you can, but you "
            "may keep some back.",
            (*view.playable,),
        )
    held = {name: sum(card.id in hand for card in cards) for name, cards in view.sets.items()}
    finishable = [name for name in view.open_sets if view.shown(name) + held[name] == SET_SIZE]
    if finishable or any(view.shown(name) == SET_SIZE for name in view.sets):
        found["claim"] = Note(
            "Whoever completes a set claims it with an indicator of its group, scores all four "
            "cards, and opens a new set. Without one, the next player who has one claims it.",
            (*finishable, *GROUPS),
        )
    if scene.g["voids"].any():
        found["skip"] = Note(
            "A player with no card for the open sets is skipped, as has now happened. Keeping a "
            "card back can save you a turn."
        )
    if own := [
        it
        for it in hand
        if it in view.cards and view.doubled(view.cards[it].constellation, view.seat)
    ]:
        text = f"You are {view.signs[view.seat].title()}, so that set's cards count double for you."
        found["sign"] = Note(f"{text} Their points are shown in gold.", (*own,))
    return found
