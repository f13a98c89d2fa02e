"""Where a run's learners come from, and the record of whom they have met."""

import torch

from zodiac_env.agents.identity import SELF_PLAY, lineage_of, recorded_marks
from zodiac_env.agents.policy import Policy
from zodiac_env.search.playouts import PREFIXES
from zodiac_env.support.archive import Arrays
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import user_path
from zodiac_env.training.config import ANY
from zodiac_env.training.learner import Learner
from zodiac_env.training.networks import misfit, weights_of
from zodiac_env.training.run import Run, read_run
from zodiac_env.training.starting import starting_policy, widths_of


def note_agents(run: Run) -> None:
    """By content, so that a report knows an opponent under any name."""
    known = run.state.fingerprints
    for name, agent in run.model.agents.items():
        marks = agent.marks(run.model.game)
        if known.get(name) and known[name] != marks:  # the name has stood for another agent too
            marks = list(dict.fromkeys([*marks, *known[name]]))
        known[name] = marks


def first_learner(run: Run, sign: str) -> Learner:
    """A new learner. With `start_from`, the run also inherits that policy's record."""
    config, state = run.config, run.state
    if not config.start_from:
        return Learner(sign)
    policy = starting_policy(config.start_from, config.game, sign)
    weights = _torch_weights(policy, config.start_from) if config.network else policy.weights
    torch.manual_seed(config.seed)
    network = run.model.network()
    # Only the search method has an oracle and an understudy, so they are dropped or made afresh.
    aids = {k: weights.get(k, v) for k, v in weights_of(network).items() if k.startswith(PREFIXES)}
    weights = {k: v for k, v in weights.items() if not k.startswith(PREFIXES)} | aids
    if fault := misfit(network, weights):
        if not config.network and (widths := widths_of(policy)) and widths != config.hidden:
            raise OptionError(f"{config.start_from} has hidden={widths}, not {config.hidden}")
        raise OptionError(f"{config.start_from} has another network than this run: {fault}")
    met = policy.notes.get("trained_against", [])
    state.lineage = list(dict.fromkeys([*state.lineage, *lineage_of(policy.notes)]))
    for name in met:
        if name != SELF_PLAY and (marks := recorded_marks(policy.notes, name)):
            state.fingerprints[name] = [*dict.fromkeys(state.fingerprints.get(name, []) + marks)]
    return Learner(sign, weights=weights, met=met)


def _torch_weights(policy: Policy, start_from: str) -> Arrays:
    """An ONNX file plays a user's network, but only its run's checkpoint can train it."""
    if not user_path(start_from).is_dir():
        raise OptionError(f"with a network of your own, start_from takes a run, not {start_from}")
    return read_run(user_path(start_from))[1].learners[policy.sign or ANY].weights
