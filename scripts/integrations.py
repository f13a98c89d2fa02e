"""Install each outside trainer beside the package, in an environment of its own. Run its example.

python scripts/integrations.py [rllib torchrl agilerl tianshou] [--install-only]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENTS = ROOT / ".venv-integrations"  # kept between runs; delete it to try newer releases
# What to install, the example, and its arguments for a short run.
TRAINERS = {
    "rllib": ("ray[rllib]", "rllib_self_play.py", "--steps 2000 --games 20"),
    "torchrl": ("torchrl", "torchrl_ppo.py", "--steps 4096 --games 20"),
    "agilerl": ("agilerl peft", "agilerl_dqn.py", "--steps 4096 --games 20"),
    "tianshou": ("tianshou>=2,<3", "tianshou_dqn.py", "--steps 800"),
}
VERSIONS = """
import re, sys
from importlib.metadata import version
names = re.match(r"\\w+", sys.argv[1])[0], "gymnasium", "pettingzoo", "torch"
print(", ".join(f"{name} {version(name)}" for name in names))
"""


def install(name: str, requirement: str) -> Path:
    """Gives the environment's Python."""
    folder = ENVIRONMENTS / name
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / "pyvenv.cfg").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    flags = ["--quiet", "--no-compile", "--constraint", str(ROOT / "constraints.txt")]
    wanted = ["--editable", str(ROOT), "torch", *requirement.split()]
    subprocess.run([python, "-m", "pip", "install", *flags, *wanted], check=True)
    return python


def private_settings() -> dict[str, str]:
    """Ray stays on loopback. Without the file in HOME, it would ask cloud metadata addresses."""
    home = ENVIRONMENTS / "home"
    home.mkdir(exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "RAY_ADDRESS")}
    return {
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),  # for the compiled kernels
        **inherited,
        "HOME": str(home),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }


def try_trainer(name: str, install_only: bool) -> str:
    """Gives the versions tried."""
    requirement, example, arguments = TRAINERS[name]
    python = install(name, requirement)
    for game in () if install_only else ("clash", "astrocards"):
        print(f"{example} {game}", flush=True)
        command = [str(python), str(ROOT / "examples" / example), game, *arguments.split()]
        subprocess.run(command, cwd=ENVIRONMENTS, env=private_settings(), check=True)
    return subprocess.check_output([python, "-c", VERSIONS, requirement], text=True).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trainers", nargs="*", default=list(TRAINERS))
    parser.add_argument("--install-only", action="store_true")
    args = parser.parse_args()
    if strangers := set(args.trainers) - set(TRAINERS):
        parser.error(f"no example for {', '.join(strangers)}: choose from {', '.join(TRAINERS)}")

    results, failed = {}, False
    for name in args.trainers:
        try:
            results[name] = try_trainer(name, args.install_only)
        except subprocess.CalledProcessError as error:
            results[name], failed = f"FAILED: {' '.join(map(str, error.cmd))}", True
    print(*(f"{name}: {result}" for name, result in results.items()), sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
