"""A graph of operations on 32-bit values, which is simplified as it is built.

JAX has no 64-bit integers unless a global setting is changed, so `words` makes them of two lanes.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

SIGN, ALL = -(2**31), 2**32 - 1


class Node:
    """One of `program.OPERATIONS` by name, or any JAX function, of nodes and constants."""

    __slots__ = ("__weakref__", "arguments", "operation")

    def __init__(self, operation: Any, *arguments: Any) -> None:
        self.operation, self.arguments = operation, arguments


Lane: TypeAlias = Any  # a node or a constant: an int32 unless said otherwise

_made: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


def variable() -> Node:
    return Node("variable")


def node(operation: Any, *arguments: Any) -> Node:
    """The same operation on the same arguments is the same node."""
    key = operation, *arguments, *map(type, arguments)  # since 1 == 1.0
    return _made.setdefault(key, Node(operation, *arguments))


def is_a(lane: Lane, operation: str) -> bool:
    return isinstance(lane, Node) and lane.operation == operation


def int32(number: int) -> int:
    return (number - SIGN & ALL) + SIGN


# As in XLA, a shift by less than 0 or more than 31 shifts every bit out.
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "left": lambda a, n: a << min(n & ALL, 32),
    "right": lambda a, n: (a & ALL) >> min(n & ALL, 32),
    "signed_right": lambda a, n: a >> min(n & ALL, 32),
}
_COMMUTING = {"add", "mul", "and", "or", "xor"}
_NEUTRAL = dict.fromkeys(_FOLDS, 0) | {"mul": 1, "and": -1}
_ABSORBING = {"mul": 0, "and": 0, "or": -1}


def apply(name: str, a: Lane, b: Lane) -> Lane:
    if isinstance(a, int) and isinstance(b, int):
        return int32(_FOLDS[name](a, b))
    if isinstance(a, int) and name in _COMMUTING:
        a, b = b, a
    if b == _NEUTRAL[name] or (a is b and name in ("and", "or")):
        return a
    if b == _ABSORBING.get(name):
        return b
    if name in ("left", "right", "signed_right"):
        beyond = isinstance(b, int) and not 0 <= b < 32
        if a == 0 or (beyond and name != "signed_right"):
            return 0
    if name in ("and", "or", "xor") and is_a(a, "number") and (is_a(b, "number") or b == 1):
        if b == 1 and name != "xor":
            return a if name == "and" else 1
        return node("number", node(name, _flag(a), True if b == 1 else _flag(b)))
    return node(name, a, b)


def _flag(bit: Node) -> Node:
    return bit.arguments[0] if is_a(bit, "number") else node("unequal", bit, 0)


def compare(name: str, a: Lane, b: Lane) -> Lane:
    """1 or 0, for `equal` or `less`."""
    if a is b or not (isinstance(a, Node) or isinstance(b, Node)):
        return int(a == b if name == "equal" else a is not b and a < b)
    return node("number", node(name, a, b))


def select(bit: Lane, yes: Lane, no: Lane) -> Lane:
    """`yes` unless `bit` is 0."""
    if isinstance(bit, int) or yes == no:
        return yes if bit else no
    return node("select", _flag(bit), yes, no)


def in_order(lanes: Iterable[Lane], given: Iterable[Node] = ()) -> list[Node]:
    """All that the lanes are made from, back to what is given, each after its arguments."""
    seen, order = set(given), []
    stack = [(lane, False) for lane in reversed(list(lanes))]
    while stack:
        lane, ready = stack.pop()
        if ready:
            order.append(lane)
        elif isinstance(lane, Node) and lane not in seen:
            seen.add(lane)
            stack += [(lane, True), *((argument, False) for argument in reversed(lane.arguments))]
    return order
