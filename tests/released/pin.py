"""Writes the samples that later releases are held to. Run it with the release installed.

python tests/released/pin.py tests/samples/release-COMMIT
"""

import dataclasses
import hashlib
import importlib
import inspect
import json
import lzma
import pickle
import re
import sys
from pathlib import Path

import gymnasium
import numpy as np
import typer

import zodiac_env
from zodiac_env import astrocards_v0, clash_v0, load_agent, make_batch, rendering
from zodiac_env.cli.main import app
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.registry import GAMES, game_class
from zodiac_env.training import TrainConfig

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
MODULES = (
    "", ".clash_v0", ".astrocards_v0", ".training", ".evaluation", ".records", ".rendering",
    ".games.astrocards.edition", ".games.astrocards.following", ".games.clash.planes",
    ".authoring",
)  # fmt: skip
VARIANTS = [
    ("clash", {}),
    ("clash", {"players": 4}),
    ("clash", {"strategic": True}),
    ("astrocards", {}),
    ("astrocards", {"signs": ["leo", "virgo"]}),
]
STEPS = 150  # past the end of a round, and through some resets


def digest(seen):
    return hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in seen)).hexdigest()[:16]


def some_legal(masks, step):
    """Legal actions that vary, and need no generator."""
    masks = np.atleast_2d(masks).astype(bool)
    return (masks.cumsum(axis=1) > 7 * step % masks.sum(axis=1, keepdims=True).clip(1)).argmax(1)


def play_aec(env, steps=STEPS):
    seen = [np.frombuffer("".join(env.record().actions).encode(), np.uint8)]
    for step in range(steps):
        observation, reward, terminated, truncated, _ = env.last()
        seen += [observation["observation"], reward]
        if terminated or truncated:
            env.reset()
        else:
            env.step(some_legal(observation["action_mask"], step)[0])
    assert env.render()
    return digest(seen)


def play_gym(env, steps=STEPS):
    seen = []
    for step in range(steps):
        action = some_legal(env.unwrapped.action_masks(), step)[0]
        observation, reward, terminated, truncated, _ = env.step(action)
        seen += [observation, reward]
        if terminated or truncated:
            env.reset()
    return digest(seen)


def play_vector(envs, steps=STEPS):
    return digest(
        part
        for step in range(steps)
        for part in envs.step(some_legal(envs.action_masks(), step))[:2]
    )


def play_batch(batch, steps=STEPS):
    seen = []
    for _ in range(steps):
        batch.step(batch.random_actions())
        seen += [batch.observe(), batch.rewards]
        batch.reset(batch.done)
    return digest(seen)


def positions(game, games=40, **options):
    """Of every age."""
    batch = make_batch(game, games, seed=1, **options)
    for step in range(60):
        batch.step(batch.random_actions(), np.arange(games) * 60 > step * games)
    return batch.take(~batch.done)


def play_on(name, thing):
    """A sample's name is its kind and its game. Of an agent, it gives the choices."""
    kind, game = name.split("-")
    players = {"aec": play_aec, "gym": play_gym, "vector": play_vector, "sb3": play_vector}
    player = (players | {"batch": play_batch}).get(kind)
    return player(thing) if player else thing.act_batch(positions(game)).tolist()


def in_mid_game():
    things = {}
    policies = {"clash": "run-v1", "astrocards": "policy-v1-astrocards.npz"}
    for game, module, options in (
        ("clash", clash_v0, {}),
        ("astrocards", astrocards_v0, {"rounds": 2}),
    ):
        name = f"zodiac/{game.title()}-v0"
        things[f"aec-{game}"] = module.env(render_mode="ansi", **options)
        things[f"gym-{game}"] = gymnasium.make(name, **options)
        things[f"vector-{game}"] = gymnasium.make_vec(name, num_envs=3, **options)
        for kind in ("aec", "gym", "vector"):
            things[f"{kind}-{game}"].reset(seed=3)
        things[f"sb3-{game}"] = zodiac_env.make_sb3_env(game, 3, seed=3, **options)
        things[f"sb3-{game}"].reset()
        things[f"batch-{game}"] = make_batch(game, 5, seed=3, **options)
        things[f"scripted-{game}"] = load_agent("search:2", seed=3)
        things[f"trained-{game}"] = load_agent(f"tests/samples/{policies[game]}")
        things[f"guided-{game}"] = load_agent(f"tests/samples/{policies[game]}+mcts:8")
    for name, thing in things.items():
        play_on(name, thing)
    return things


def other_objects():
    """What users may have pickled besides."""
    batch = make_batch("astrocards", 1, seed=0)
    return {
        "edition": load_edition(),
        "record": zodiac_env.load_record(SAMPLES / "record-v1-astrocards-rounds.txt"),
        "evaluation": zodiac_env.evaluate("clash", "greedy", "random", games=8),
        "config": TrainConfig("astrocards", "leo", steps=1000),
        "scene": rendering.scene_of(batch),
    }


def parameters(function):
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [f"{p.kind.name.lower()} {p.name}{'=' * (p.default is not p.empty)}" for p in listed]


def members(thing):
    """The public members that this package defines, with the parameters of the methods."""
    kind = thing if isinstance(thing, type) else type(thing)
    own = [base for base in kind.__mro__ if base.__module__.startswith("zodiac_env")]
    names = {name for base in own for name in vars(base)} - {"metadata"}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    found = {name: getattr(kind, name, None) for name in sorted(names) if name.islower()}
    return {
        name: parameters(member) if inspect.isfunction(member) else []
        for name, member in found.items()
        if not name.startswith("_")
    }


def interface():
    """Each public name, keyword and flag, with the parameters of what can be called."""
    found = {}
    for module in (importlib.import_module(f"zodiac_env{name}") for name in MODULES):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = parameters(thing) if callable(thing) else []
            if isinstance(thing, type):
                found |= {f"{path}.{member}": p for member, p in members(thing).items()}
    made = {
        "batch": make_batch("clash", 1),
        "aec": clash_v0.env(),
        "gym": gymnasium.make("zodiac/Clash-v0").unwrapped,
        "vector": gymnasium.make_vec("zodiac/Clash-v0", num_envs=1),
        "sb3": zodiac_env.make_sb3_env("clash", 1),
        "agent": load_agent("random"),
    }
    for kind, thing in made.items():
        found |= {f"{kind}.{member}": p for member, p in members(thing).items()}
    for game in GAMES:
        kind = game_class(game)
        found |= {f"{game} option {key}": [] for key in (*kind.option_names(), *kind.start_options)}
    for name, command in typer.main.get_command(app).commands.items():
        found |= {f"zodiac {name} {flag}": [] for p in command.params for flag in p.opts}
        found |= {f"zodiac {name} {flag}": [] for p in command.params for flag in p.secondary_opts}
    return found


def documented(found, pages):
    """Of an `interface`: every flag and option, and the names and members that the pages show."""
    spans = " ".join(re.findall(r"```.*?```|`.*?`", "\n".join(pages), re.DOTALL))
    shown = set(re.findall(r"(?:[`.]|^)(\w+)", spans, re.MULTILINE))
    shown -= {"raw", "live", "copied"}  # which architecture.md gives for use inside the package
    return {path: p for path, p in found.items() if " " in path or path.split(".")[-1] in shown}


def main(folder):
    from sb3_contrib import MaskablePPO

    folder.mkdir(parents=True)
    pickles = {
        name: pickle.dumps(thing) for name, thing in (in_mid_game() | other_objects()).items()
    }
    for name, data in pickles.items():
        (folder / f"{name}.pickle.xz").write_bytes(lzma.compress(data))
    play = {
        name: play_on(name, pickle.loads(data)) for name, data in pickles.items() if "-" in name
    }

    env = zodiac_env.make_sb3_env("clash", 2, seed=0, opponent="random")
    model = MaskablePPO("MlpPolicy", env, n_steps=32, policy_kwargs={"net_arch": [4]}, seed=0)
    model.learn(64).save(folder / "model.zip")
    play["model"] = play_on("model-clash", load_agent(folder / "model.zip"))
    tables = [positions(game, 300, **options) for game, options in VARIANTS]
    play["pretrained"] = [load_agent("pretrained").act_batch(batch).tolist() for batch in tables]
    write_table(folder / "play.json", play)
    pages = [page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    write_table(folder / "interface.json", documented(interface(), pages))


def write_table(file, table):
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
