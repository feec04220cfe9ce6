"""Makes a tool of a Python function."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar, get_type_hints, overload

from sessions_core.model import ToolSpec
from sessions_core.tools.result import ToolResult
from sessions_core.tools.tool import Call, Policy, Tool, ToolError

F = TypeVar("F", bound=Callable[..., Any])

_tools: dict[str, Tool] = {}
_modules: dict[str, str] = {}


def registered() -> Mapping[str, Tool]:
    return _tools


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(*, policy: str = ..., seconds: float = ..., repeatable: bool = ...) -> Callable[[F], F]: ...
def tool(
    function: F | None = None, /, *, policy: str = Policy.ALLOW, seconds: float = 60, repeatable: bool = False
) -> F | Callable[[F], F]:
    """Offer a function to agents. Its name, docstring and annotations tell the model how to call it.

    A parameter annotated `Call` is filled in. A function that isn't async runs in a thread.
    """

    def register(function: F) -> F:
        # A module whose import failed half-way registers its first tools again at the next try.
        module = _modules.setdefault(function.__name__, function.__module__)
        if function.__name__ in _tools and module != function.__module__:
            raise ValueError(f"There is a tool named {function.__name__} already, in {module}.")
        _tools[function.__name__] = from_function(function, Policy(policy), seconds, repeatable)
        return function

    return register(function) if function else register


def from_function(
    function: Callable[..., Any], policy: Policy = Policy.ALLOW, seconds: float = 60, repeatable: bool = False
) -> Tool:
    """As `tool`, but registers nothing."""
    import pydantic  # Slow to import, and a command that runs no turn has no use for it.

    hints = get_type_hints(function, include_extras=True)
    given = [name for name, hint in hints.items() if inspect.isclass(hint) and issubclass(hint, Call)]
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if name not in given
    }
    signature = pydantic.create_model(function.__name__, **fields)

    async def run(arguments: dict[str, Any], call: Call) -> str | ToolResult:
        try:
            bound = partial(
                function, **dict(signature.model_validate(arguments)), **dict.fromkeys(given, call)
            )
        except pydantic.ValidationError as error:
            flaws = (f"{'.'.join(map(str, flaw['loc']))}: {flaw['msg']}" for flaw in error.errors())
            raise ToolError(f"The arguments are wrong. {'; '.join(flaws)}.") from None
        result = await (bound() if inspect.iscoroutinefunction(function) else call.in_thread(bound))
        return (
            result
            if isinstance(result, str | ToolResult)
            else json.dumps(result, ensure_ascii=False, default=str)
        )

    spec = ToolSpec(function.__name__, inspect.getdoc(function) or "", signature.model_json_schema())
    return Tool(spec, run, policy, seconds, repeatable)
