"""An analysis or a review as people read it: in a terminal, or on a page."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from zodiac_env.agents.analysis import Candidate
from zodiac_env.play.reasons import reasons
from zodiac_env.play.review import Loss, Review, value_for
from zodiac_env.play.verdicts import Verdict, is_duel
from zodiac_env.rendering.film import notes_data
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import drawing_of
from zodiac_env.search.settings import described

COSTLIEST = 5
LINE_SHOWN = 5
WIDTH = 79


def candidates_text(candidates: Sequence[Candidate]) -> str:
    """A table without the columns that the agent leaves empty."""
    rows = (
        (
            it.text,
            _value(it.value),
            "" if it.probability is None else f"{it.probability:.1%}",
            "" if it.visits is None else f"{it.visits:,}",
            it.proved or "",
            ", ".join(it.line[1 : 1 + LINE_SHOWN]),
        )
        for it in candidates
    )
    return _table(
        ("<action", ">value", ">probability", ">visits", "<proved", "<expected next"), rows
    )


def review_text(review: Review, history: History) -> str:
    rows = (
        (
            str(step.number),
            step.player,
            step.action,
            _value(step.value),
            step.proved or "",
            step.judgement or "",
            step.best if step.judgement or step.cost is None else "",
        )
        for step in review.steps
    )
    header = (">#", "<player", "<action", ">value", "<proved", "<verdict", "<better")
    lines = [f"Reviewed by {review.agent}. A value is for the player who acted, from -1 to +1."]
    lines += [*(described(*agent) for agent in review.search_settings.items()), ""]
    lines += [_table(header, rows), ""]
    if all(step.value is None or step.proved for step in review.steps):
        return "\n".join([*lines, f"{review.agent} gives no values, so it cannot weigh mistakes."])
    lines.append("Costliest mistakes:" if review.mistakes else "No mistake was found.")
    for step in review.mistakes[:COSTLIEST]:
        lines.append(f"  {step.number:3}. {step.player}: {_mistake(step)}")
        scene = history.scene(step.number - 1, step.seat)
        for line in ((step.action,), (step.best, *step.line)):
            if said := " ".join(note.text for note in reasons(scene, line)):
                lines += textwrap.wrap(
                    f"{line[0]}: {said}", WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 9
                )
    return "\n".join([*lines, *(_lost(review, loss) for loss in review.lost + review.blameless)])


def explained(history: History, steps: Iterable[Verdict]) -> list[dict[str, Any]]:
    """For a page: each step with its reasons, and a mistake with the better action's too."""

    def told(step: Verdict, line: Sequence[str]) -> dict[str, Any]:
        scene = history.scene(step.number - 1, step.seat)
        offer = drawing_of(scene).offer(scene, line[0])
        return {"offer": offer._asdict(), "notes": notes_data(reasons(scene, line))}

    return [
        step._asdict()
        | told(step, [step.action])
        | {"better": step.judgement and told(step, [step.best, *step.line])}
        for step in steps
    ]


def for_page(review: Review, history: History, steps: list[dict[str, Any]]) -> dict[str, Any]:
    """It speaks only of these steps, which `explained` gives."""
    game, numbers = history.game, {step["number"] for step in steps}
    shown = [step for step in review.steps if step.number in numbers]

    def curve(seat: int) -> dict[str, Any]:
        values = ((step.number, value_for(history, step, game.sides[seat])) for step in shown)
        return {"seat": seat, "points": [point for point in values if point[1] is not None]}

    return {
        "agent": review.agent,
        "steps": steps,
        "curves": list(map(curve, [0] if is_duel(game) else range(game.players))),
        "duel": is_duel(game),
        "hands": game.hides_information,
        "mistakes": [it.number for it in review.mistakes if it.number in numbers][:COSTLIEST],
        "lost": [
            {"number": loss.number, "text": _lost(review, loss)}
            for loss in review.lost + review.blameless
            if loss.number in numbers
        ],
    }


def _mistake(step: Verdict) -> str:
    return (
        f"{step.action} ({_value(step.value)}); better was {step.best} ({_value(step.best_value)})"
    )


def _lost(review: Review, loss: Loss) -> str:
    name = review.steps[loss.number - 1].player
    if loss in review.lost:
        said = f"{name} lost for good at action {loss.number}, {loss.action}."
    else:
        said = f"No single choice cost {name} the game, which stood lost from action {loss.number}."
    if loss.proved_from is None:
        return said
    place = "there" if loss.proved_from == loss.number else f"action {loss.proved_from}"
    return f"{said} The loss is proved from {place}."


def _value(value: float | None) -> str:
    return "" if value is None else f"{value:+.2f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Each heading begins with its column's alignment."""
    columns = [
        [
            f"{cell:{heading[0]}{max(map(len, (heading[1:], *cells)))}}"
            for cell in (heading[1:], *cells)
        ]
        for heading, *cells in zip(header, *rows, strict=True)
        if any(cells)
    ]
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
