"""SB3's models play as they predict, and a `.zip` is read for its weights alone."""

import copy
import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env import ParseError, ZodiacError, load_agent, make_batch, make_sb3_env

torch = pytest.importorskip("torch")
sb3 = pytest.importorskip("stable_baselines3")
contrib = pytest.importorskip("sb3_contrib")
pytestmark = pytest.mark.slow


def new_model(kind=contrib.MaskablePPO, wrap=lambda env: env, **policy):
    env = wrap(make_sb3_env("clash", 4, opponent=lambda _, m: m.argmax(1), backend="numpy"))
    policy = {"net_arch": [16, 8], **policy}
    return kind("MlpPolicy", env, n_steps=8, batch_size=32, policy_kwargs=policy, seed=0)


@pytest.fixture(scope="module")
def batch():
    batch = make_batch("clash", 32, seed=0, backend="numpy")
    for _ in range(7):
        batch.step(batch.random_actions())
    return batch


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("sb3") / "model.zip"
    new_model().save(path)
    return path


def predicted(model, batch, scale=lambda floats: floats):
    floats = scale(batch.game.observation.floats(batch.observe()))
    return model.predict(floats, action_masks=batch.action_mask(), deterministic=True)[0]


def rewritten(saved, **members):
    path = saved.with_name("changed.zip")
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, members.get(name.removesuffix(".pth"), old.read(name)))
    return path


def torch_file(content):
    file = io.BytesIO()
    torch.save(content, file)
    return file.getvalue()


def test_a_model_and_its_file_play_as_it_predicts(batch, tmp_path):
    model = new_model().learn(32)
    model.save(tmp_path / "model")
    live, stored = load_agent(model), load_agent(str(tmp_path / "model"))
    for agent in (live, stored):
        for twin in (agent, copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))):
            assert np.array_equal(twin.act_batch(batch), predicted(model, batch))
    for ours, theirs in zip(stored.predict(batch), live.predict(batch), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("net_arch", [[], {"pi": [8], "vf": [4, 4]}])
def test_plain_ppo_is_masked(batch, tmp_path, net_arch):
    model = new_model(sb3.PPO, net_arch=net_arch)
    model.save(tmp_path / "ppo.zip")
    actions = load_agent(model).act_batch(batch)
    assert batch.action_mask()[np.arange(len(batch)), actions].all()
    assert np.array_equal(load_agent(tmp_path / "ppo.zip").act_batch(batch), actions)


def test_a_model_keeps_its_normalised_observations(batch):
    model = new_model(wrap=sb3.common.vec_env.VecNormalize).learn(32)
    expected = predicted(model, batch, model.env.normalize_obs)
    assert not np.array_equal(expected, predicted(model, batch))
    assert np.array_equal(load_agent(model).act_batch(batch), expected)


@pytest.fixture(scope="module")
def normalised():
    return new_model(wrap=lambda env: sb3.common.vec_env.VecNormalize(env, clip_obs=3)).learn(32)


def test_a_model_without_its_statistics_is_refused_and_told_how_to_pass_them(normalised, tmp_path):
    normalised.save(tmp_path / "model.zip")
    with pytest.raises(ZodiacError, match=r"under VecNormalize.*save\(.*model\.vecnormalize\.pkl"):
        load_agent(tmp_path / "model.zip")
    with pytest.raises(ZodiacError, match=r"under VecNormalize.*env=VecNormalize\.load"):
        load_agent(contrib.MaskablePPO.load(tmp_path / "model.zip"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("protocol", [4, 5])
@pytest.mark.parametrize(
    ("model", "statistics"),
    [("a.zip", "a.vecnormalize.pkl"), ("rl_32_steps.zip", "rl_vecnormalize_32_steps.pkl")],
)
def test_statistics_beside_a_file_are_applied(
    normalised, batch, tmp_path, model, statistics, protocol
):
    normalised.save(tmp_path / model)
    (tmp_path / statistics).write_bytes(pickle.dumps(normalised.env, protocol))
    expected = predicted(normalised, batch, normalised.env.normalize_obs)
    assert not np.array_equal(expected, predicted(normalised, batch))
    for agent in (load_agent(tmp_path / model), load_agent(normalised)):
        for _ in range(3):
            assert np.array_equal(agent.act_batch(batch), expected)
            agent = pickle.loads(pickle.dumps(agent))


@pytest.mark.filterwarnings("error")
def test_statistics_of_rewards_alone_change_no_move(batch, tmp_path):
    model = new_model(wrap=lambda e: sb3.common.vec_env.VecNormalize(e, norm_obs=False)).learn(32)
    model.save(tmp_path / "model.zip")
    model.env.save(tmp_path / "model.vecnormalize.pkl")
    assert np.array_equal(
        load_agent(tmp_path / "model.zip").act_batch(batch), predicted(model, batch)
    )


def test_values_are_scaled_back_into_rewards(batch, tmp_path):
    model = new_model(wrap=sb3.common.vec_env.VecNormalize).learn(32)
    model.env.ret_rms.var = np.float64(0.04)
    model.save(tmp_path / "model.zip")
    model.env.save(tmp_path / "model.vecnormalize.pkl")
    seen = model.env.normalize_obs(batch.game.observation.floats(batch.observe()))
    scaled = model.policy.predict_values(torch.tensor(seen)).detach().numpy()[:, 0]
    for source in (model, tmp_path / "model.zip"):
        values = load_agent(source).predict(batch)[1]
        np.testing.assert_allclose(values, model.env.unnormalize_reward(scaled), atol=1e-3)


def test_wrong_statistics_are_refused_and_nothing_in_them_is_run(normalised, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    normalised.save(tmp_path / "model.zip")
    other = sb3.common.vec_env.VecNormalize(make_sb3_env("astrocards", 1))
    for content, message in [
        (pickle.dumps(Trap()), "not saved by VecNormalize"),
        (pickle.dumps(normalised.env)[:-99], "is damaged"),
        (pickle.dumps(other), "is for observations of shape"),
    ]:
        (tmp_path / "model.vecnormalize.pkl").write_bytes(content)
        with pytest.raises(ParseError, match=message):
            load_agent(tmp_path / "model.zip")
    assert not (tmp_path / "ran").exists()


def test_a_custom_activation_needs_the_loaded_model(batch, tmp_path):
    model = new_model(activation_fn=torch.nn.ReLU)
    model.save(tmp_path / "relu.zip")
    with pytest.raises(ParseError, match=r"custom activation_fn.*pass the loaded model"):
        load_agent(tmp_path / "relu.zip")
    assert np.array_equal(load_agent(model).act_batch(batch), predicted(model, batch))


def test_a_model_for_another_game_is_refused(saved):
    with pytest.raises(ZodiacError, match="but astrocards has"):
        load_agent(saved).act_batch(make_batch("astrocards", 1, backend="numpy"))


def test_nothing_in_a_file_is_run(saved, tmp_path):
    marker = tmp_path / "ran"

    class Trap:
        def __reduce__(self):
            return open, (str(marker), "w")

    data = json.loads(zipfile.ZipFile(saved).read("data"))
    data["lr_schedule"] = json.loads(sb3.common.save_util.data_to_json({"trap": Trap()}))["trap"]
    load_agent(rewritten(saved, data=json.dumps(data)))
    with pytest.raises(ParseError, match="other than weights"):
        load_agent(rewritten(saved, policy=torch_file({"action_net.weight": Trap()})))
    assert not marker.exists()


def test_reading_a_file_leaves_the_global_generators_alone(saved):
    def drawn(between):
        np.random.seed(123), torch.manual_seed(123)
        between()
        return np.random.random(), torch.rand(1).item()

    assert drawn(lambda: load_agent(saved)) == drawn(lambda: None)


def test_sizes_are_limited(saved, monkeypatch):
    vast = torch_file({"action_net.weight": torch.zeros(1).expand(10**6, 10**6)})
    with pytest.raises(ParseError, match="weights are over the limit"):
        load_agent(rewritten(saved, policy=vast))
    monkeypatch.setattr("zodiac_env.support.archive.MAX_BYTES", 10**6)
    with pytest.raises(ParseError, match="unpacks to over the limit"):
        load_agent(rewritten(saved, data=b" " * 10**6))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["data", "policy", None]), st.floats(0, 1), st.binary(max_size=4), st.booleans()
)
def test_a_damaged_file_gives_an_agent_or_our_own_error(saved, member, place, junk, cut):
    name = {"policy": "policy.pth"}.get(member, member)
    whole = zipfile.ZipFile(saved).read(name) if member else saved.read_bytes()
    at = int(place * len(whole))
    damaged = whole[:at] + junk + (b"" if cut else whole[at + len(junk) :])
    path = rewritten(saved, **{member or "": damaged})
    if not member:
        path.write_bytes(damaged)
    try:
        assert load_agent(path).name == str(path)
    except ParseError as error:
        assert str(path) in str(error)


def test_a_file_guides_a_search(saved, batch):
    agent = load_agent(f"{saved}+MCTS:3")
    assert agent.name == f"{saved}+mcts:3"
    assert batch.action_mask()[np.arange(len(batch)), agent.act_batch(batch)].all()
