"""An analysis or a review as people read it: in a terminal, or on a page."""

from collections.abc import Iterable, Sequence
from typing import Any

from zodiac_env.agents.analysis import Candidate
from zodiac_env.play.review import Loss, Review, value_for
from zodiac_env.play.verdicts import Verdict, is_duel
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import drawing_of
from zodiac_env.search.settings import described

COSTLIEST = 5
LINE_SHOWN = 5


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


def review_text(review: Review) -> str:
    rows = (
        (
            str(step.number),
            review.players[step.seat],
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
        lines.append(f"  {step.number:3}. {review.players[step.seat]}: {_mistake(step)}")
    return "\n".join([*lines, *(_lost(review, loss) for loss in review.lost + review.blameless)])


def for_page(review: Review, history: History, seat: int | None = None) -> dict[str, Any]:
    """For one seat's view of a game with hidden hands, it leaves out the other seats' steps."""
    game = history.game
    seats = [seat] if game.hides_information and seat is not None else range(game.players)
    steps = [step for step in review.steps if step.seat in seats]

    def with_offer(step: Verdict) -> dict[str, Any]:
        scene = history.scene(step.number - 1, step.seat)
        return {**step._asdict(), "offer": drawing_of(scene).offer(scene, step.best)._asdict()}

    def curve(seat: int) -> dict[str, Any]:
        values = ((step.number, value_for(history, step, game.sides[seat])) for step in steps)
        return {"seat": seat, "points": [point for point in values if point[1] is not None]}

    return {
        "agent": review.agent,
        "steps": list(map(with_offer, steps)),
        "curves": list(map(curve, [0] if is_duel(game) else seats)),
        "duel": is_duel(game),
        "mistakes": [step.number for step in review.mistakes if step.seat in seats][:COSTLIEST],
        "lost": [
            {"number": loss.number, "text": _lost(review, loss)}
            for loss in review.lost + review.blameless
            if loss.seat in seats
        ],
    }


def _mistake(step: Verdict) -> str:
    return (
        f"{step.action} ({_value(step.value)}); better was {step.best} ({_value(step.best_value)})"
    )


def _lost(review: Review, loss: Loss) -> str:
    name = review.players[loss.seat]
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
