"""A run in progress: its learners, where they come from, and the files that are made of them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from zodiac_env.agents.policy import Policy
from zodiac_env.agents.stored import POLICIES_FOLDER, read_policies
from zodiac_env.search.playouts import PREFIXES
from zodiac_env.search.settings import POLICY_GRADIENT, SELF_TAUGHT
from zodiac_env.search.shapes import hidden_widths
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import user_path
from zodiac_env.support.identity import SELF_PLAY, Identity
from zodiac_env.support.interrupts import uninterrupted
from zodiac_env.training.checkpoint import Checkpoint, Learner
from zodiac_env.training.config import ANY, SearchConfig, TrainConfig
from zodiac_env.training.folder import BEST, CHECKPOINT, CONFIG, MILESTONES, POOL, read_run
from zodiac_env.training.history import best_of
from zodiac_env.training.model import Model
from zodiac_env.training.networks import misfit, weights_of
from zodiac_env.training.starting import starting_policy


@dataclass
class Run:
    folder: Path
    model: Model
    state: Checkpoint

    @property
    def config(self) -> TrainConfig:
        return self.model.config

    @property
    def itself(self) -> dict[str, Identity]:
        """For `Learner.met`, after self-play."""
        return {SELF_PLAY: [SELF_PLAY, *self.state.lineage]}

    def first_learner(self, sign: str) -> Learner:
        """With `start_from`, the run also inherits that policy's record."""
        config, start_from = self.config, self.config.start_from
        torch.manual_seed(config.seed)
        if not start_from:
            return Learner(sign, weights=weights_of(self.model.network()))
        policy = starting_policy(start_from, config.game, sign)
        weights = policy.weights
        if config.network:  # an ONNX file plays a user's network, but cannot train it
            if not user_path(start_from).is_dir():
                raise OptionError(
                    f"with a network of your own, start_from takes a run, not {start_from}"
                )
            weights = read_run(user_path(start_from))[1].learners[policy.sign or ANY].weights
        # Only search has an oracle and a rollout policy, so they are dropped or made afresh.
        # A league adds weights by sign.
        fresh = weights_of(network := self.model.shaped_for(weights))
        aids = {
            k: weights.get(k, v) for k, v in fresh.items() if k.startswith((*PREFIXES, "by_sign."))
        }
        weights = {k: v for k, v in weights.items() if not k.startswith(PREFIXES)} | aids
        if fault := misfit(network, weights):
            if not config.network and (widths := hidden_widths(weights)) not in ([], config.hidden):
                raise OptionError(f"{start_from} has hidden={widths}, not {config.hidden}")
            raise OptionError(f"{start_from} has another network than this run: {fault}")
        self.state.lineage = list(dict.fromkeys(self.state.lineage + policy.identity[1:]))
        return Learner(sign, weights=weights, met=policy.notes.get("met", {}))

    def check_learners(self, signs: set[str]) -> None:
        """Those of a checkpoint must suit the config, which may have been edited."""
        file = self.folder / CHECKPOINT
        for learner in self.state.learners.values():
            if learner.sign not in signs:
                raise ParseError(f"{file} trains {learner.sign}, unlike its {CONFIG}")
            if self.config.trains_together and learner.sign != ANY and not learner.weights:
                continue
            if fault := misfit(self.model.shaped_for(learner.weights), learner.weights):
                setting = "network" if self.config.network else f"hidden = {self.config.hidden}"
                raise OptionError(
                    f"{file} does not fit the {setting} of its {CONFIG}: {fault}. "
                    "A resumed run cannot change its network."
                )

    def policy(self, learner: Learner) -> Policy:
        config, shared = self.config, self.state.learners.get(ANY, learner)
        holder = self._holder(learner)
        notes = {
            "steps": learner.steps,
            "shared_steps": 0 if learner.sign == shared.sign else shared.steps,
            "seed": config.seed,
            "met": holder.met,
            "lineage": self.state.lineage,
            "search": self._search_settings(),
            "evaluation": {
                key.removeprefix("score/"): {"games": config.probe_games, "score": score}
                for row in learner.history[-1:]
                for key, score in row.items()
                if key.startswith("score/")
            },
            "config": config.plain(),
        }
        return self.model.policy(learner.sign, holder.weights, notes)

    def _holder(self, learner: Learner) -> Learner:
        """The one that has its weights: itself, unless it is a member of a league."""
        return learner if learner.weights else self.state.learners[ANY]

    def _search_settings(self) -> dict[str, Any]:
        if not isinstance(self.config, SearchConfig):
            return POLICY_GRADIENT
        looks_ahead = self.model.game.oracle_features
        return {} if looks_ahead else SELF_TAUGHT | {"discount": self.config.discount}

    def file(self, subfolder: str, name: str) -> Path:
        return self.folder / subfolder / f"{name}.{'onnx' if self.config.network else 'npz'}"

    def stored_policy(self, subfolder: str, name: str) -> Policy:
        return read_policies(self.file(subfolder, name))[0]

    @uninterrupted()
    def save(self) -> None:
        """The checkpoint is one file, written after the pool files it names and before all else."""
        learners = self.state.learners.values()
        self.state.save(self.folder / CHECKPOINT, self.model.game)
        needed = {f"{learner.sign}@{age}" for learner in learners for age in learner.past}
        for file in (self.folder / POOL).glob(self.file(POOL, "[!.]*@*").name):
            if file.stem not in needed:
                file.unlink()
        for learner in learners if self.state.has_trained else ():
            best = policy = self.policy(learner)
            policy.save(self.file(POLICIES_FOLDER, learner.sign))
            holder = self._holder(learner)
            if (steps := best_of(holder)) not in (None, holder.all_steps):
                best = self.stored_policy(MILESTONES, f"{holder.sign}@{steps}")
                best = replace(best, sign=policy.sign)
            best.save(self.file(BEST, learner.sign))
