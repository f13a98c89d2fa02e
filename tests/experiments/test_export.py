from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from scipy.special import softmax

from tests.agents.games import under_way
from zodiac_env import ZodiacError, export_onnx, load_agent


def foreign_model(actions=304):
    """As another framework might write one: no notes, and names of its own."""
    weights = np.random.default_rng(0).normal(size=(496, actions)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "w"], ["y"])],
        "foreign",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["n", 496])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["n", actions])],
        [numpy_helper.from_array(weights, "w")],
    )
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9
    ), weights


@pytest.mark.slow
def test_onnxruntime_alone_plays_an_exported_policy(zodiac):
    status, output = zodiac("export", "pretrained", "--game", "clash", "--out", "policy.onnx")
    assert status == 0 and "every sign" in output.out
    batch = under_way("clash", 60, 7)
    seen = {"observations": batch.game.observation.floats(batch.observe())}
    logits, values = onnxruntime.InferenceSession("policy.onnx").run(["logits", "values"], seen)
    wanted = load_agent("pretrained").act_batch(batch)
    assert (np.where(batch.action_mask(), logits, -np.inf).argmax(axis=1) == wanted).all()
    assert len(values) == 60
    assert (load_agent("policy.onnx").act_batch(batch) == wanted).all()
    assert "exists" in zodiac("export", "pretrained", "--game", "clash", "--out", "policy.onnx")[0]


@pytest.mark.parametrize("name", ["champion:0", "pretrained"])
def test_an_astrocards_network_takes_the_features_of_each_action(tmp_path, name):
    export_onnx("astrocards", name, file := tmp_path / "cards.onnx")
    batch = under_way("astrocards", 60, 40)
    while not batch.done.any():
        batch.step(batch.random_actions())
    logits, values = onnxruntime.InferenceSession(file).run(None, batch.action_features())
    live, (wanted, own_values) = ~batch.done, load_agent(name).predict(batch)
    found = softmax(np.where(batch.action_mask(), logits, -1e9), axis=1)
    assert 0 < live.sum() < 60
    np.testing.assert_allclose(found[live], wanted[live], atol=1e-4)
    np.testing.assert_allclose(values[live], own_values[live], atol=1e-4)
    np.testing.assert_allclose(load_agent(file).predict(batch)[0], wanted, atol=1e-4)


@pytest.mark.slow
def test_an_export_never_searches_otherwise_than_its_source(tmp_path):
    for sign in ("leo", "virgo"):
        replace(load_agent("champion").network.policies[1], sign=sign).save(
            tmp_path / f"{sign}.npz"
        )
    for number, source in enumerate((tmp_path, "pretrained")):
        export_onnx("clash", source, file := tmp_path / "exported" / f"{number}.onnx")
        batch = under_way("clash", 8, 9, signs=["leo", "virgo"])
        ours, theirs = (load_agent(one, simulations=16) for one in (file, source))
        assert ours.settings(batch.game) == theirs.settings(batch.game)
        assert np.array_equal(ours.act_batch(batch), theirs.act_batch(batch))
    export_onnx("astrocards", "champion", file := tmp_path / "exported" / "cards.onnx")
    with pytest.raises(ZodiacError, match=r"has no oracle.*root=puct"):
        load_agent(file, simulations=4).act_batch(under_way("astrocards", 8, 9))


def test_a_file_from_another_framework_plays(tmp_path):
    model, weights = foreign_model()
    onnx.save(model, tmp_path / "theirs.onnx")
    batch = under_way("clash", 9, 5)
    logits = batch.game.observation.floats(batch.observe()) @ weights
    wanted = np.where(batch.action_mask(), logits, -np.inf).argmax(axis=1)
    assert (load_agent(tmp_path / "theirs.onnx").act_batch(batch) == wanted).all()


def test_a_file_that_reads_another_or_fits_no_game_is_refused(tmp_path):
    onnx.save(foreign_model()[0], tmp_path / "a.onnx", save_as_external_data=True, location="w")
    onnx.save(foreign_model(7)[0], tmp_path / "b.onnx")
    (tmp_path / "c.onnx").write_text("not a model")
    for name, message in (("a", "another file"), ("b", "304"), ("c", "damaged")):
        with pytest.raises(ZodiacError, match=message):
            load_agent(tmp_path / f"{name}.onnx")


@pytest.mark.parametrize(
    ("game", "agent", "message"),
    [("clash", lambda seen: None, "plain function"), ("clash", "greedy", "no network")],
)
def test_what_cannot_be_exported_is_refused_with_the_reason(tmp_path, game, agent, message):
    with pytest.raises(ZodiacError, match=message):
        export_onnx(game, agent, tmp_path / "a.onnx")
    assert not any(tmp_path.iterdir())
