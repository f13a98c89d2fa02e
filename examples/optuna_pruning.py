"""Tunes the trainer with Optuna, which stops poor trials early through the callback.

pip install optuna
python examples/optuna_pruning.py --trials 12
"""

import argparse
import tempfile
from typing import Any

import optuna

from zodiac_env.training import TrainConfig, load_history, train

PROBES = 4  # in each trial


def objective(trial: optuna.Trial, steps: int) -> float:
    config = TrainConfig(
        "clash",
        learning_rate=trial.suggest_float("learning_rate", 3e-4, 3e-2, log=True),
        simulations=trial.suggest_categorical("simulations", [8, 16, 32]),
        seed=trial.number,
        steps=steps,
        probes=["greedy"],
        probe_steps=steps // PROBES,
        milestone_steps=0,
    )

    def report(progress: Any) -> None:
        if progress.probed:
            trial.report(progress.probes["greedy"], progress.steps)
            if trial.should_prune():
                raise optuna.TrialPruned  # the run saves itself, as it would on Ctrl-C

    with tempfile.TemporaryDirectory() as folder:
        train(config, folder, quiet=True, callback=report)
        return load_history(folder)[-1]["score"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=12)
    parser.add_argument("--steps", type=int, default=262_144, help="in each trial")
    args = parser.parse_args()

    pruner = optuna.pruners.MedianPruner(n_startup_trials=2)
    sampler = optuna.samplers.TPESampler(seed=0)
    study = optuna.create_study(direction="maximize", pruner=pruner, sampler=sampler)
    study.optimize(lambda trial: objective(trial, args.steps), args.trials)
    pruned = sum(trial.state == optuna.trial.TrialState.PRUNED for trial in study.trials)
    print(f"best: {study.best_params}, which scores {study.best_value:.0%}; {pruned} pruned")


if __name__ == "__main__":
    main()
