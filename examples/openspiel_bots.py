"""OpenSpiel's own MCTSBot (Clash) and ISMCTSBot (Astrocards) against this package's ladder.

pip install ".[openspiel]"
python examples/openspiel_bots.py clash --simulations 100 --games 40
"""

import argparse

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import zodiac_env
import zodiac_env.openspiel  # registers the games
from zodiac_env.evaluation.intervals import share_interval


def make_bot(game: pyspiel.Game, simulations: int, rng: np.random.RandomState) -> pyspiel.Bot:
    rollouts = mcts.RandomRolloutEvaluator(1, rng)
    if game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION:
        return mcts.MCTSBot(game, 1.0, simulations, rollouts, random_state=rng)
    bot = ismcts.ISMCTSBot(game, rollouts, 1.0, simulations, random_state=rng)
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.rand))  # seeded
    return bot


def score(game: pyspiel.Game, bot: pyspiel.Bot, opponent: str, seat: int, start: int) -> float:
    """The bot's share of first place, from this seat."""
    state, chance = game.new_initial_state(), np.random.default_rng(start)
    agent = zodiac_env.load_agent(opponent, seed=start)
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(pyspiel.sample_action(state.chance_outcomes(), chance.random())[0])
        elif state.current_player() == seat:
            state.apply_action(bot.step(state))
        else:
            state.apply_action(agent.act_batch(state.batch())[0])
    leads = np.array(state.returns()) >= 0
    return leads[seat] / leads.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["clash", "astrocards"])
    parser.add_argument("--against", help="A,B. Default: the ladder.")
    parser.add_argument("--simulations", type=int, default=100)
    parser.add_argument("--games", type=int, default=40)
    args = parser.parse_args()

    game = pyspiel.load_game(f"zodiac_{args.game}")
    bot = make_bot(game, args.simulations, np.random.RandomState(0))
    starts, seats = np.divmod(np.arange(args.games), game.num_players())
    for opponent in args.against.split(",") if args.against else game.batch.game.ladder:
        places = zip(seats.tolist(), starts.tolist(), strict=True)
        scores = np.array([score(game, bot, opponent, *place) for place in places])
        low, high = share_interval(scores, starts)
        print(
            f"{type(bot).__name__} scores {scores.mean():.1%} ({low:.1%} to {high:.1%})",
            f"against {opponent}",
            flush=True,
        )


if __name__ == "__main__":
    main()
