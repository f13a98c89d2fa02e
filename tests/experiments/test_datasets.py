import minari
import numpy as np
import pytest

from zodiac_env import ZodiacError, experiments, write_dataset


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


def test_games_are_written_as_they_finish_and_kept_after_ctrl_c(tmp_path, monkeypatch):
    real = experiments.datasets.play_episodes

    def play(task):
        if task.first_game:
            raise KeyboardInterrupt
        return real(task)

    monkeypatch.setattr(experiments.datasets, "play_episodes", play)
    with pytest.raises(KeyboardInterrupt):
        write_dataset("clash", "greedy", tmp_path, 10**8, workers=1, max_turns=4)
    dataset = minari.MinariDataset(tmp_path / "data")
    assert dataset.total_episodes == 64 and dataset.storage.metadata["zodiac"]["partial"]
