"""`while anywhere(...)`, which Python would have to run to its end, as a loop in the graph."""

import ast
import functools
import inspect
import operator
import textwrap
from collections.abc import Callable
from types import CodeType
from typing import Any

from jax import lax

from zodiac_env.core.traced.graph import SIGN, Lane, Node, in_order, is_a, node, variable
from zodiac_env.core.traced.program import Program, varying
from zodiac_env.core.traced.words import LEAST, MOST, Real, Word, real, symbol, truth

Values = dict[Any, Any]
LOOP = "_traced_while"
TEMPLATE = """
def _test({parameters}): return ...
def _body({parameters}): return locals()
[{names}] = {loop}(_test, _body, {quoted}, locals())
"""


class _Rewriter(ast.NodeTransformer):
    """Makes functions of a loop's test and body, over the variables that the body assigns."""

    def visit_While(self, loop: ast.While) -> Any:
        inside = list(ast.walk(loop))
        self.generic_visit(loop)
        leaves = any(isinstance(part, ast.Break | ast.Continue | ast.Return) for part in inside)
        called = ast.unparse(loop.test.func) if isinstance(loop.test, ast.Call) else ""
        if leaves or loop.orelse or called.split(".")[-1] != "anywhere":
            return loop
        stores = (p for p in inside if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store))
        names = sorted({name.id for name in stores})
        parameters = ", ".join(f"{name}=None" for name in names)
        text = TEMPLATE.format(
            parameters=parameters, names=", ".join(names), loop=LOOP, quoted=names
        )
        statements: Any = ast.parse(text).body
        for part in ast.walk(ast.Module(statements, [])):
            ast.copy_location(part, loop)
        statements[0].body[0].value = loop.test.args[0]  # type: ignore[attr-defined]
        statements[1].body[:0] = loop.body
        return statements


@functools.cache
def with_loops_rewritten(code: CodeType) -> CodeType:
    """A rule's code, in which each such loop calls `LOOP`. Its free variables become globals."""
    if "anywhere" not in code.co_names:
        return code
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:  # typed at a prompt: only a rule that has such a loop will fail
        return code
    if not any(line.lstrip().startswith("while ") for line in lines):
        return code
    tree = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1)
    module = compile(_Rewriter().visit(tree), code.co_filename, "exec")
    return next(part for part in module.co_consts if getattr(part, "co_name", "") == code.co_name)


def repeated(going: Word, start: Values, once: Callable[..., tuple[Word, Values]]) -> Values:
    """The values after `going, values = once(going, values)` has run for as long as `going`.

    It is traced again until it is known which values change, and in what ranges they stay.
    """
    changing: Values = {}
    flag = variable()
    while True:
        goes_on, after = once(truth(flag), start | changing)
        grown = {
            key: _variable(changing.get(key, value), after[key], key in changing)
            for key, value in start.items()
            if after[key] is not changing.get(key, value)
            and not (key in changing and _holds(changing[key], symbol(after[key])))
        }
        if not grown:
            break
        changing |= grown

    inputs, firsts, nexts = [flag], [going.lo], [goes_on.lo]
    for key, value in changing.items():
        lanes = (_lanes(each, value) for each in (value, start[key], after[key]))
        for own, first, following in zip(*lanes, strict=True):
            if is_a(own, "variable"):
                inputs, firsts, nexts = [*inputs, own], [*firsts, first], [*nexts, following]
    outer = _invariants(inputs, nexts)
    loop = node(functools.partial(_run, Program([*inputs, *outer], nexts)), *firsts, *outer)
    ends = {own: node(operator.itemgetter(k), loop) for k, own in enumerate(inputs)}
    return start | {key: _with_lanes(value, ends) for key, value in changing.items()}


def _run(body: Program, *arguments: Any) -> list[Any]:
    first, others = arguments[: len(body.outputs)], arguments[len(body.outputs) :]
    start = varying(first, arguments)
    return lax.while_loop(
        lambda at: at[0] != 0, lambda at: varying(body(*at, *others), at[:1]), start
    )


def _holds(wide: Any, value: Any) -> bool:
    if isinstance(wide, Real) or isinstance(value, Real):
        return isinstance(wide, Real)
    return value.within(wide.least, wide.most) and value.is_bool >= wide.is_bool


def _variable(before: Any, after: Any, again: bool) -> Any:
    """One that can hold both. A range that keeps growing goes to 32 bits, and then to 64."""
    before, after = symbol(before), symbol(after)
    if isinstance(before, Real) or isinstance(after, Real):
        return Real(variable())
    least, most = min(before.least, after.least), max(before.most, after.most)
    if again:
        narrow = before.is_narrow and after.is_narrow
        least, most = (SIGN * (least < 0), ~SIGN) if narrow else (LEAST, MOST)
    return Word(variable(), variable(), least, most, is_bool=before.is_bool and after.is_bool)


def _lanes(value: Any, like: Any) -> list[Lane]:
    return [real(value).lane] if isinstance(like, Real) else [symbol(value).lo, symbol(value).hi]


def _with_lanes(value: Any, lanes: dict[Node, Node]) -> Any:
    if isinstance(value, Real):
        return Real(lanes[value.lane])
    lo, hi = (lanes.get(lane, lane) for lane in (value.lo, value.hi))
    return Word(lo, hi, value.least, value.most, is_bool=value.is_bool)


def _invariants(variables: list[Node], outputs: list[Lane]) -> list[Node]:
    """What the loop reads that its variables do not bear on, and so is worked out before it."""
    inner, read = set(variables), list(outputs)
    for each in in_order(outputs, variables):
        if any(isinstance(part, Node) and part in inner for part in each.arguments):
            inner.add(each)
            read += each.arguments
    return list(dict.fromkeys(x for x in read if isinstance(x, Node) and x not in inner))
