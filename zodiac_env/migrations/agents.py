"""Agents, their networks, and the notes of a policy's file."""

import contextlib
import io
import pkgutil
from typing import Any

from zodiac_env.support.errors import ZodiacError
from zodiac_env.support.identity import OPAQUE, SELF_PLAY, Identity

Data = dict[str, Any]

UNNAMED_RUN = "unnamed run"  # 22fdb26 gave its runs no id
# How the releases searched with any network that their search method had not trained.
RELEASED_SEARCH = {
    "c_puct": 1.5,
    "root_noise": 0.0,
    "prior_temperature": 2.0,
    "prove_leaves": True,
    "logit_range": 5.0,
    "foreign_logit_range": 1.5,
}


def policy_notes(notes: Data, game: str, version: int) -> Data:
    """Version 1 carried no search settings, and knew some of those met only by name."""
    if version > 1:
        return notes
    names, notes = notes.get("trained_against"), dict(notes)
    if "steps" in notes:
        notes.setdefault("lineage", [UNNAMED_RUN])
        notes.setdefault("method", "ppo")
    # An exported league lost its method. Only PPO meets others.
    if notes.get("method", "ppo" if set(names or ()) - {SELF_PLAY} else None) == "ppo":
        notes["search"] = RELEASED_SEARCH
    if names is not None:
        notes["met"] = identities(names, notes.get("met"), notes.get("lineage", [OPAQUE]), game)
    return notes


def identities(names: list[str], known: Data | None, lineage: Identity, game: str) -> Data:
    if not isinstance(names, list):
        raise TypeError("the names of those met are not a list")
    recorded = (known or {}) | {SELF_PLAY: [SELF_PLAY, *lineage]}
    met = {name: recorded.get(name) or _by_name(name, game) for name in names}
    if known is None and "random" not in met:  # which 22fdb26 played unrecorded, if it had no other
        met.setdefault(SELF_PLAY, [SELF_PLAY]).append("random:0")
    return met


def _by_name(name: str, game: str) -> Identity:
    """Only a built-in name still means what it meant in training."""
    loading = pkgutil.resolve_name("zodiac_env.agents.loading")
    with contextlib.suppress(ZodiacError):
        if loading.is_built_in(name):
            made = pkgutil.resolve_name("zodiac_env.registry:make_game")(game, {})
            return loading.load_agent(name).identity(made)
    return [OPAQUE]


def _restored(kind: str, data: Data) -> Any:
    thing = object.__new__(pkgutil.resolve_name(KINDS[kind]))
    thing.__setstate__((1, data))
    return thing


def _policy(data: Data) -> Data:
    kept = {key: data[key] for key in ("game", "sign", "weights")}
    return kept | {"notes": policy_notes(data["notes"], data["game"], 1)}


def _network_agent(data: Data) -> Data:
    """Each kind of network had an agent class of its own."""
    name = data["name"]
    if "policies" in data:
        network = _restored("policies", {"name": name, "policies": data["policies"]})
    elif "network" in data:
        network = _restored("function_network", {"name": name, "function": data["network"]})
    else:
        network = _restored("sb3_network", _sb3_network(data))
    return _agent(data) | {"network": network, "temperature": float(data.get("sample", 0))}


def _sb3_network(data: Data) -> Data:
    if "_actor" in data:
        make = pkgutil.resolve_name("zodiac_env.agents.sb3_module:mlp_policy")
        policy = make(actor=data["_actor"], critic=data["_critic"])
    else:
        policy = data["_policy"]
    if not isinstance(policy, bytes):
        pickler = pkgutil.resolve_name("cloudpickle")
        pkgutil.resolve_name("torch:save")(policy, file := io.BytesIO(), pickle_module=pickler)
        policy = file.getvalue()
    normalizer = data.get("_normalizer") or data.get("_statistics")
    if isinstance(normalizer, tuple):
        keys = "mean", "deviation", "limit", "values"
        normalizer = dict(zip(keys, (*normalizer, 1.0), strict=True))
    own = {"name": data["name"], "policy": policy, "sizes": (data["inputs"], data["outputs"])}
    return own | {"takes_bytes": data.get("takes_bytes", False), "normalizer": normalizer}


def _search_agent(data: Data) -> Data:
    network = data["guide"].network
    given = {"simulations": data["simulations"]} | ({} if network.travels() else RELEASED_SEARCH)
    own = {"network": network, "temperature": 0, "given": given}
    return _agent(data) | own | {"deals": 128 if data["name"] == "champion" else None}


def _agent(data: Data) -> Data:
    return {key: data[key] for key in ("name", "_key", "_calls")}


def imported_function(reference: str, code: bytes | None) -> Any:
    return _restored("imported_function", {"reference": reference, "code": code})


class Values:
    """In place of a named tuple, or of a cache that is made again when it is needed."""

    def __new__(cls, *values: Any) -> Any:
        return values


KINDS = {
    "agent": "zodiac_env.agents.base:Agent",
    "scripted_agent": "zodiac_env.agents.scripted:ScriptedAgent",
    "function_agent": "zodiac_env.agents.functions:FunctionAgent",
    "network_agent": "zodiac_env.agents.networked:NetworkAgent",
    "search_agent": "zodiac_env.agents.searching:SearchAgent",
    "network": "zodiac_env.search.network:Network",
    "policies": "zodiac_env.agents.policies:Policies",
    "function_network": "zodiac_env.agents.modules:FunctionNetwork",
    "sb3_network": "zodiac_env.agents.sb3:SB3Network",
    "policy": "zodiac_env.agents.policy:Policy",
    "onnx_policy": "zodiac_env.agents.onnx.policy:OnnxPolicy",
    "imported_function": "zodiac_env.agents.importing:ImportedFunction",
}
UPGRADES: dict[str, Any] = {
    "network_agent": [_network_agent],
    "search_agent": [_search_agent],
    "policy": [_policy],
    "onnx_policy": [_policy],
}
MOVED = {
    "zodiac_env.agents.policy:PolicyAgent": KINDS["network_agent"],
    "zodiac_env.agents.modules:NetworkFunctionAgent": KINDS["network_agent"],
    "zodiac_env.agents.sb3:ModelAgent": KINDS["network_agent"],
    "zodiac_env.agents.sb3:ZipAgent": KINDS["network_agent"],
    "zodiac_env.agents.guided:GuidedAgent": KINDS["search_agent"],
    "zodiac_env.agents.champion:Champion": KINDS["search_agent"],
    "zodiac_env.agents.importing:_arrived": f"{__name__}:imported_function",
    "zodiac_env.agents.network:Network": "zodiac_env.migrations.finder:Remains",
    "zodiac_env.agents.onnx.network:OnnxNetwork": f"{__name__}:Values",
    "zodiac_env.agents.normalizing:Statistics": f"{__name__}:Values",
}
