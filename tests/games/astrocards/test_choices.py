import numpy as np
import pytest

from zodiac_env import make_batch
from zodiac_env.core.compiled.features import describe_actions
from zodiac_env.games.astrocards.game import Astrocards

OPTIONS = [{}, {"players": 2, "ophiuchus": True}, {"signs": ["leo", "pisces"] * 3, "rounds": 2}]
FROZEN = [36100.1, 19358.01, 34718.92, 63846.35, 40794.68, 20914.84]


def described(batch):
    return describe_actions(Astrocards, Astrocards.observation.floats(batch.observe()))


@pytest.mark.parametrize("options", OPTIONS)
def test_each_legal_action_has_one_row(options):
    batch = make_batch("astrocards", 64, seed=0, **options)
    for _ in range(150):
        contexts, rows, places = described(batch)
        assert sorted(places) == np.flatnonzero(batch.action_mask()).tolist()
        assert max(np.abs(contexts).max(), np.abs(rows).max()) < 16
        batch.step(batch.random_actions())
        batch.reset(batch.done)


def test_the_numbers_that_stored_policies_depend_on_are_frozen():
    sums = []
    for options in OPTIONS:
        batch = make_batch("astrocards", 16, seed=0, **options)
        for _ in range(45):
            batch.step(batch.random_actions())
        for part in described(batch)[:2]:
            sums.append(part.sum(axis=0, dtype=float) @ np.arange(1, part.shape[1] + 1))
    assert sums == pytest.approx(FROZEN, rel=1e-5)


@pytest.mark.parametrize("scale", [0.0, 1.0, 1e30, np.nan])
def test_any_input_gives_finite_numbers_and_places_in_range(scale):
    noise = np.random.default_rng(0).normal(size=(200, Astrocards.observation.size))
    contexts, rows, places = describe_actions(Astrocards, (scale * noise).astype(np.float32))
    assert np.isfinite(contexts).all() and np.isfinite(rows).all()
    assert ((places >= 0) & (places < 200 * Astrocards.actions)).all()
