"""Sequential halving and completed Q, against mctx's on the same inputs."""

import numpy as np
import pytest

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.games.clash.game import Clash
from zodiac_env.search import halving
from zodiac_env.search.graph import EDGE, NODE, UNTRIED, Graph, progress_dtype

jax = pytest.importorskip("jax")
mctx = pytest.importorskip("mctx")
pytestmark = pytest.mark.slow


@kernel
def _bandit(graph, progress, rewards, simulations, q, policy):
    """A root whose actions each end the game with their reward."""
    for spent in range(simulations):
        progress[0].left = simulations - spent
        edge = halving.select_at_root(graph, progress[0], simulations)
        graph.q[edge] = rewards[edge]
        graph.edges[edge].visits += 1
    halving.complete_q(graph, graph.nodes[0], q)
    halving.improve_policy(graph, graph.nodes[0], q, policy)
    return halving.survivor(graph, progress[0])


def root_of(logits, noise, raw_value):
    nodes, edges, unused = np.zeros(1, NODE), np.zeros(len(logits), EDGE), np.zeros(1)
    nodes["edges"], nodes["raw_value"] = len(logits), raw_value
    edges["action"], edges["prior"] = range(len(logits)), np.exp(logits)
    progress = np.zeros(1, progress_dtype(Clash))
    progress["draws"][0, : len(logits)] = logits + noise
    q = np.full(len(logits), UNTRIED)
    return Graph(nodes, unused, unused, unused, edges, q, unused), progress


def by_mctx(logits, rewards, raw_values, simulations):
    def step(params, key, actions, paid):
        reward = paid[np.arange(len(paid)), actions]
        after = {"discount": 0 * reward, "prior_logits": logits, "value": 0 * reward}
        return mctx.RecurrentFnOutput(reward=reward, **after), paid * 0

    def completed(found, node):
        return mctx.qtransform_completed_by_mix_value(
            found, node, value_scale=halving.VALUE_SCALE, maxvisit_init=halving.VISIT_OFFSET,
            rescale_values=False,
        )  # fmt: skip

    root = mctx.RootFnOutput(prior_logits=logits, value=raw_values, embedding=rewards)
    considered = min(halving.MOST_SAMPLED, max(2, simulations // 4))
    output = mctx.gumbel_muzero_policy(
        None, jax.random.PRNGKey(0), root, step, simulations, qtransform=completed,
        max_num_considered_actions=considered,
    )  # fmt: skip
    return output, jax.vmap(completed, (0, None))(output.search_tree, 0)


@pytest.mark.parametrize(("actions", "simulations"), [(30, 32), (5, 32), (40, 100), (7, 3)])
def test_visits_choice_and_completed_q_are_mctxs(actions, simulations):
    rng = np.random.default_rng(actions)
    logits = jax.nn.log_softmax(2 * rng.normal(size=(16, actions)))
    rewards, raw_values = 0.1 * rng.normal(size=(16, actions)), rng.uniform(-1, 1, 16)
    given = logits, jax.numpy.array(rewards), jax.numpy.array(raw_values)
    output, scaled_q = by_mctx(*given, simulations)
    noise = np.array(output.search_tree.extra_data.root_gumbel)
    for row in range(16):
        graph, progress = root_of(np.array(logits[row]), noise[row], raw_values[row])
        q, policy = np.zeros((2, actions))
        chosen = _bandit(graph, progress, rewards[row], simulations, q, policy)
        visits, scale = graph.edges["visits"], halving.VALUE_SCALE
        assert chosen == output.action[row]
        assert visits.tolist() == output.search_tree.children_visits[row, 0].tolist()
        ours = scale * (halving.VISIT_OFFSET + visits.max()) * q
        np.testing.assert_allclose(ours, scaled_q[row], atol=1e-3)
        # mctx's policy is the softmax of logits and Q, and ours keeps only a share of the logits.
        faded = np.log(output.action_weights[row]) - (1 - halving.PRIOR_KEPT) * logits[row]
        np.testing.assert_allclose(policy, jax.nn.softmax(faded), atol=1e-3)
