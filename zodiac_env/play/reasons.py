"""Why an action is good or bad, in the game's words. Each note is a fact that the rules confirm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from zodiac_env.core.batch import Batch
from zodiac_env.play.tactics import has_tactics, threat, win_note, winning_lines
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene, drawing_of, is_drawn


def reasons(scene: Scene, line: Sequence[str]) -> list[Note]:
    """Of the first of these actions. The others are those that are expected to follow it."""
    after = _played(scene, line[0])
    effects = _effects(after)
    if scene.game.hides_information:  # where what follows could tell of other hands
        return effects
    seat = int(scene.g["seat"])
    if after.done and after.winners:
        lost = seat not in after.winners
        return [Note(f"It {'loses' if lost else 'wins'} at once.", warns=lost), *effects[:1]]
    if not has_tactics(after):
        return effects
    if tactics := [*_tactics(scene, after, line[1:])]:
        return tactics + effects
    prepared, rest = _turn_finished(after, seat, line[1:2])
    then = (
        it._replace(text=f"Next comes {text}. {it.text}")
        for text in rest
        for it in _effects(prepared)
    )
    return [*effects, *islice(then, 1)]


def _effects(scene: Scene) -> list[Note]:
    return drawing_of(scene).effects(scene) if is_drawn(scene.game) else []


def _played(scene: Scene, text: str) -> Scene:
    batch = Batch.of(scene.game, scene.g)
    batch.step([action := batch.string_to_action(text)])
    return replace(scene, g=batch.raw[0], before=scene.g, action=action, resigned=None)


def _tactics(scene: Scene, after: Scene, expected: Sequence[str]) -> Iterator[Note]:
    seat = int(scene.g["seat"])
    if after.g["seat"] == seat and (line := _win(after)):
        yield win_note("It leaves a win in this turn,", line)
        return
    after, rest = _turn_finished(after, seat, expected)
    lead = f"Followed by {' and '.join(rest)}, it" if rest else "It"
    is_over = after.g["seat"] != seat
    if is_over and (line := _win(after)):
        yield win_note(f"{lead} lets {scene.name(after.g['seat'])} win", line, warns=True)
    elif (standing := threat(after)) and not is_over:
        winner = scene.name(standing[0])
        yield win_note(f"Unless the rest of the turn stops it, {winner} wins", standing[1], True)
    else:
        if stopped := threat(scene):
            yield win_note(f"{lead} stops {scene.name(stopped[0])} from winning", stopped[1])
        if standing:  # which is then this side's own
            yield win_note(f"{'It also' if stopped else lead} threatens to win", standing[1])


def _turn_finished(scene: Scene, seat: int, expected: Sequence[str]) -> tuple[Scene, list[str]]:
    """As far as its other actions are known, and with those."""
    rest = []
    for text in expected:
        if scene.g["seat"] != seat or (following := _played(scene, text)).done:
            break
        scene = following
        rest.append(text)
    return scene, rest


def _win(scene: Scene) -> tuple[str, ...] | None:
    return winning_lines(Batch.of(scene.game, scene.g)).get(0)
