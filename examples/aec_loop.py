"""One game of each kind through PettingZoo's turn-by-turn loop: random play against `greedy`."""

import zodiac_env
from zodiac_env import astrocards_v0, clash_v0

greedy = zodiac_env.load_agent("greedy", seed=0)

for env in (
    clash_v0.env(signs=("leo", "pisces"), render_mode="ansi"),
    astrocards_v0.env(players=3, render_mode="ansi"),
):
    env.reset(seed=0)
    env.action_space("player_0").seed(0)
    returns = dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():  # an agent may come up several times in a row
        observation, reward, terminated, truncated, info = env.last()
        returns[agent] += reward
        if terminated or truncated:
            env.step(None)
        elif agent == "player_0":
            env.step(env.action_space(agent).sample(observation["action_mask"]))
        else:
            env.step(greedy.act(env))
    print(env.render())
    print("returns:", returns)
    env.close()
