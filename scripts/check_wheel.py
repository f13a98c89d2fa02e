"""Build the wheel, install it alone in a clean environment outside the checkout, and play.

python scripts/check_wheel.py [--python python3.13]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REQUIRED = (
    "*.dist-info/licenses/LICENSE",
    "zodiac_env/py.typed",
    "zodiac_env/agents/weights/clash/*.npz",
    "zodiac_env/agents/weights/astrocards/*.npz",
    "zodiac_env/agents/champions/*.npz",
    "zodiac_env/play/web/page/index.html",
    "zodiac_env/evaluation/report.html.jinja",
    "zodiac_env/games/astrocards/data/standard.csv",
    "zodiac_env/games/astrocards/data/LICENSE-OpenNGC.txt",
    "zodiac_env/games/astrocards/data/LICENSE-d3-celestial.txt",
)
PLAY = """
import importlib.util, sys
import pettingzoo, zodiac_env

assert zodiac_env.__file__.startswith(sys.prefix), f"imported {zodiac_env.__file__}"
for extra in ("torch", "stable_baselines3", "pygame", "ray", "onnx", "starlette"):
    assert importlib.util.find_spec(extra) is None, f"the base install brought {extra}"

agent = zodiac_env.load_agent("pretrained")
for game in ("clash", "astrocards"):
    env = pettingzoo.make("aec", f"zodiac/{game}-v0", render_mode="ansi")
    env.reset(seed=0)
    for _ in env.agent_iter():
        _, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else agent.act(env))
    assert env.render()
    result = zodiac_env.evaluate(game, agent, against="random", games=200, workers=1)
    print(f"{game}: pretrained scores {result.score:.0%} against random")
    assert result.score_interval[0] > result.par, "the weights play no better than chance"
    champion = zodiac_env.evaluate(game, "champion:0", against="random", games=200, workers=1)
    assert champion.score_interval[0] > champion.par, "the champion plays no better than chance"

try:
    zodiac_env.make_sb3_env
except ImportError as error:
    assert "[train]" in str(error), error
else:
    sys.exit("make_sb3_env loaded without its extra")
"""


def run(*command: str | Path, folder: Path) -> None:
    variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    if subprocess.run(command, cwd=folder, env=variables).returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")


def check_contents(wheel: Path) -> None:
    """It must hold every file of the package: data, fonts, weights and licences too."""
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    files = [path for path in (ROOT / "zodiac_env").rglob("*") if path.is_file()]
    own = [path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts]
    missing = [name for name in own if name not in names]
    missing += [pattern for pattern in REQUIRED if not any(fnmatch(n, pattern) for n in names)]
    stray = [name for name in names if name not in own and ".dist-info/" not in name]
    if missing or stray:
        sys.exit(f"the wheel lacks {missing}, and should not hold {stray}")
    print(f"{wheel.name}: {len(names)} files, {wheel.stat().st_size / 1e6:.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the interpreter to install for")
    base_python = parser.parse_args().python

    with tempfile.TemporaryDirectory(prefix="zodiac wheel é ") as name:
        folder = Path(name)
        # This builds the wheel from the source archive, so it checks that too.
        run(sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT, folder=folder)
        [wheel] = folder.glob("*.whl")
        check_contents(wheel)

        run(base_python, "-m", "venv", "venv", folder=folder)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        python = programs / "python"
        run(python, "-m", "pip", "install", "--quiet", "--no-compile", wheel, folder=folder)
        (folder / "play.py").write_text(PLAY)
        run(python, "play.py", folder=folder)
        run(programs / "zodiac", "deck", "--check", folder=folder)
    print("the wheel is good")


if __name__ == "__main__":
    main()
