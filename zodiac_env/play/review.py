"""Why a game was lost: an agent's verdict on every action, and what they add up to."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.play.seating import short_name
from zodiac_env.play.verdicts import Verdict, is_duel, judged
from zodiac_env.records import Record, load_record
from zodiac_env.registry import game_class
from zodiac_env.rendering.history import History
from zodiac_env.search.settings import described
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike
from zodiac_env.support.pickling import Pickled
from zodiac_env.support.progress import progress_bar

FORMAT = 1
HOPELESS = 0.8  # a seat stands lost once its value has gone this share of the way to its result


class Loss(NamedTuple):
    """Where a losing side's game was decided."""

    seat: int
    number: int  # of its action, after which it never again stood better than lost
    action: str
    proved_from: int | None  # its action from which the loss is proved to the end


LISTS: dict[str, Any] = {"steps": Verdict, "lost": Loss, "blameless": Loss}


@dataclass(frozen=True)
class Review(Pickled):
    agent: str
    game: str
    players: tuple[str, ...]
    steps: tuple[Verdict, ...]
    lost: tuple[Loss, ...]  # through the choice that each names
    blameless: tuple[Loss, ...]  # through no single choice
    search_settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by agent

    def _data(self) -> dict[str, Any]:
        return vars(self) | {key: [it._asdict() for it in vars(self)[key]] for key in LISTS}

    def _restore(self, data: dict[str, Any]) -> None:
        lists = {key: tuple(kind(**it) for it in data[key]) for key, kind in LISTS.items()}
        super()._restore(data | lists)

    @property
    def mistakes(self) -> list[Verdict]:
        """Costliest first."""
        return sorted(
            (step for step in self.steps if step.judgement), key=lambda it: -(it.cost or 0)
        )

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each action, ready for `pandas.DataFrame`."""
        return [step._asdict() | {"line": ", ".join(step.line)} for step in self.steps]

    def _repr_html_(self) -> str:
        from zodiac_env.evaluation import plots, report

        keys = "action", "number", "player", "value", "proved", "judgement", "best"
        cells = [
            [f"{v:+.2f}" if isinstance(v := row[k], float) else str(v or "") for k in keys]
            for row in self.rows
        ]
        values = {
            f"{name} (seat {seat})": [(it.number, it.value) for it in self.steps if it.seat == seat]
            for seat, name in enumerate(self.players)
        }
        notes = [described(*agent) for agent in self.search_settings.items()]
        sheet = report.Sheet("Actions", keys, cells, notes, lambda: plots.value_lines(values))
        return report.html(f"Reviewed by {self.agent}", [sheet], True, game_class(self.game))

    def to_dict(self) -> dict[str, Any]:
        mistakes = [step._asdict() for step in self.mistakes]
        return {"format": FORMAT, **self._data(), "players": [*self.players], "mistakes": mistakes}


def review(
    record: Record | PathLike, agent: Any = "champion", seed: int | None = 0, progress: bool = False
) -> Review:
    """Judge every action of a game, each from what its seat could see.

    Args:
        record: A record, or the path of one.
        agent: Anything that `load_agent` takes. Values need one that searches or has a network.
        seed: Repeats the agent's random choices.
        progress: Whether to show a bar on stderr.
    """
    record = record if isinstance(record, Record) else load_record(record)
    if not record.actions:
        raise OptionError("the record has no action to review")
    judged_by, history = load_agent(agent, seed), record.history()
    judged_by.check(record.game)
    steps = []
    with progress_bar(len(history.actions), progress and sys.stderr.isatty(), "actions") as advance:
        for verdict in judged(judged_by, history):
            steps.append(verdict)
            advance(1)
    name, in_use = short_name(judged_by), judged_by.settings_in_use(record.game)
    return replace(
        summed_up(name, history, steps), search_settings={name: in_use} if in_use else {}
    )


def summed_up(agent: str, history: History, steps: Sequence[Verdict]) -> Review:
    """`steps` may stop short of the game's end, and then nobody is said to have lost."""
    game = history.game
    outcomes = game.outcomes(np.array([history.states[len(steps)]]))[0].tolist()
    losers = {game.sides[seat]: outcome for seat, outcome in enumerate(outcomes) if outcome < 0}
    losses = [*filter(None, (_loss(history, steps, *loser) for loser in losers.items()))]
    lost = tuple(loss for loss, is_chosen in losses if is_chosen)
    blameless = tuple(loss for loss, is_chosen in losses if not is_chosen)
    return Review(agent, game.name, history.names, tuple(steps), lost, blameless)


def value_for(history: History, step: Verdict, side: int) -> float | None:
    """What a step's value says of a side, if anything."""
    if step.value is None or history.game.sides[step.seat] == side:
        return step.value
    return -step.value + 0.0 if is_duel(history.game) else None


def _loss(
    history: History, steps: Sequence[Verdict], side: int, outcome: float
) -> tuple[Loss, bool] | None:
    """And whether a choice made it: a mistake in place of an action that kept some hope.

    A fall that shows only in the winner's turn goes back to the loser's action before it.
    """
    own = [step for step in steps if history.game.sides[step.seat] == side]
    values = {step.number: value_for(history, step, side) for step in steps}
    if all(values[step.number] is None for step in own):
        return None
    hopeful = [n for n, value in values.items() if value is not None and value > HOPELESS * outcome]
    fall = max(hopeful, default=0) + 1
    if not is_duel(history.game):  # only its own actions tell how it stands
        fall = next((step.number for step in own if step.number >= fall), fall)
    step = next((step for step in reversed(own) if step.number <= fall), own[0])
    slips = [
        it
        for it in own[own.index(step) :]
        if it.judgement and (it.best_value or 0) > HOPELESS * outcome
    ]
    step = slips[-1] if slips else step
    unproved = max((it.number for it in own if it.proved != "loss"), default=0)
    proved_from = next((it.number for it in own if it.number > unproved), None)
    return Loss(step.seat, step.number, step.action, proved_from), bool(slips)
