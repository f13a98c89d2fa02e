import shutil
import signal
from pathlib import Path

import minari
import numpy as np
import pytest

from zodiac_env import SIGNS, ZodiacError, write_dataset
from zodiac_env.evaluation import scheduling

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats"), [("clash", 2), ("astrocards", 4)])
def test_each_seat_has_an_episode_of_legal_actions(zodiac, game, seats):
    status, _ = zodiac(
        "dataset", game, "--agent=greedy", "--against=random", "--games=6", "--out=d"
    )
    dataset = minari.MinariDataset("d/data")
    assert status == 0 and dataset.total_episodes == 6 * seats
    about = list(dataset.storage.get_episode_metadata(range(6 * seats)))
    assert [row["agent"] for row in about].count("greedy") == 6
    for episode, row in zip(dataset.iterate_episodes(), about, strict=True):
        steps = np.arange(len(episode.actions))
        assert episode.infos["action_mask"][steps, episode.actions].all()
        assert dataset.observation_space.contains(episode.observations[-1])
        assert episode.rewards.sum() == pytest.approx(row["outcome"]) and episode.terminations[-1]
    assert sum(row["outcome"] for row in about) == pytest.approx(0, abs=1e-5)
    assert dataset.recover_environment().action_space.n == dataset.action_space.n
    assert "holds a dataset" in zodiac("dataset", game, "--agent=greedy", "--out=d")[0]


def test_decisive_leaves_out_truncated_games(tmp_path):
    written = write_dataset("clash", "greedy", tmp_path / "d", 40, decisive=True, max_turns=12)
    episodes = list(minari.MinariDataset(written.data).iterate_episodes())
    assert 0 < written.left_out < 40 and len(episodes) == 2 * (40 - written.left_out)
    assert not any(episode.truncations.any() for episode in episodes)
    with pytest.raises(ZodiacError, match="all truncated"):
        write_dataset("clash", "greedy", tmp_path / "none", 4, decisive=True, max_turns=2)
    assert not (tmp_path / "none").exists()


def before_the_second_task(monkeypatch, happen):
    real = scheduling.play_tasks

    def play(bundle):
        if bundle[0].place == 1:
            happen()
        return real(bundle)

    monkeypatch.setattr(scheduling, "play_tasks", play)


def notes(folder):
    return minari.MinariDataset(folder / "data").storage.metadata["zodiac"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_games_are_written_as_they_finish_and_kept_after_a_stop(zodiac, monkeypatch, stop):
    before_the_second_task(monkeypatch, lambda: signal.raise_signal(stop))
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    status, output = zodiac("dataset", "clash", "--agent=greedy", "--games=1e8", "--out=d")
    for number, handler in usual.items():
        signal.signal(number, handler)
    assert status == 130 and "keeps the first 2 games" in output.err
    assert notes(Path("d"))["partial"] and [path.name for path in Path("d").iterdir()] == ["data"]


def test_a_dataset_that_appeared_meanwhile_is_not_replaced(tmp_path, monkeypatch):
    other = SAMPLES / "dataset-v1"
    before_the_second_task(monkeypatch, lambda: shutil.copytree(other / "data", tmp_path / "data"))
    with pytest.raises(ZodiacError, match="meanwhile"):
        write_dataset("clash", "greedy", tmp_path, 6, max_turns=4)
    assert notes(tmp_path) == notes(other) and notes(*tmp_path.glob("kept-*"))["games"] == 6
    monkeypatch.undo()
    write_dataset("clash", "greedy", tmp_path, 8, overwrite=True, max_turns=4)
    assert notes(tmp_path)["games"] == 8


def test_every_game_has_a_start_of_its_own(tmp_path):
    written = write_dataset("astrocards", "greedy", tmp_path, 8, players=2)
    firsts = {episode.observations[0].tobytes() for episode in minari.MinariDataset(written.data)}
    assert len(firsts) == 16


def test_the_environment_keeps_its_sign_and_opponent_in_another_folder(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    monkeypatch.chdir(tmp_path)
    own = write_dataset("clash", "./run", "a", 2, sign="virgo", max_turns=4)
    against = write_dataset("clash", "greedy", "b", 2, against="./run", sign="virgo", max_turns=4)
    monkeypatch.chdir(tmp_path / "a")
    for written in (own, against):
        env = minari.MinariDataset(written.data).recover_environment()
        seat = env.reset(seed=0)[1]["seat"]
        assert SIGNS[env.unwrapped.batch.signs[0, seat]] == "virgo"
    assert Path(env.spec.kwargs["opponent"]).samefile(tmp_path / "run")
    assert notes(tmp_path / "a")["untrained_signs"] == ["virgo"]


def test_minari_lists_and_combines_what_is_in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    for name in ("greedy", "my data-v0", "z/greedy-v0", ""):
        with pytest.raises(ZodiacError, match="ends in a version"):
            write_dataset("clash", "greedy", tmp_path / name, 2)
    for agent in ("greedy", "random"):
        write_dataset("clash", agent, tmp_path / f"zodiac/{agent}-v0", 2, max_turns=4)
    both = [minari.load_dataset(name) for name in minari.list_local_datasets()]
    assert minari.combine_datasets(both, "both-v0").total_episodes == 8
