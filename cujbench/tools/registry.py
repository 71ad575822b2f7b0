"""Tools are typed functions. Their schemas, descriptions and profiles come from here alone."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from cujbench.errors import CujbenchError, explain

# Each profile has its own tools and those of the profiles before it.
PROFILES = ("alert", "browser", "full", "code")

Result = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Result])


class ToolError(CujbenchError):
    """A wrong call. The agent gets the message, with an HTTP status, and the episode goes on."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Tool:
    """A function whose first parameter is the snapshot; the others are the agent's arguments."""

    name: str
    function: Callable[..., Result]
    profile: str

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def declaration(self) -> dict[str, Any]:
        """`name`, `description` and `input_schema`, as every agent is shown them."""
        return {
            "name": self.name,
            "description": " ".join((self.function.__doc__ or "").split()),
            "input_schema": _lean(self._arguments.model_json_schema()),
        }

    @cached_property
    def declaration_json(self) -> str:
        return json.dumps(self.declaration)

    def parse(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Checked arguments. A null counts as left out, because models often send one."""
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return dict(self._arguments.model_validate(given))
        except ValidationError as error:
            known = ", ".join(self._arguments.model_fields) or "no arguments"
            raise ToolError(f"{explain(error)}. {self.name} takes: {known}", 422) from None


REGISTRY: dict[str, Tool] = {}


def tool(profile: str) -> Callable[[F], F]:
    """Declare a tool for `profile` and the wider ones. The docstring is written for agents."""

    def register(function: F) -> F:
        REGISTRY[function.__name__] = Tool(function.__name__, function, profile)
        return function

    return register


def any_case(*choices: str) -> Callable[[Any], Any]:
    """A validator that reads a choice in any letter case, and takes warn for warning."""
    spellings = {choice.lower()[:4]: choice for choice in choices}
    return lambda value: spellings.get(str(value).lower()[:4], value)


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    """Drop titles and null branches, which cost tokens and which some providers refuse."""
    for model in (schema, *schema.get("$defs", {}).values()):
        model.pop("title", None)
        for field in model.get("properties", {}).values():
            field.pop("title", None)
            if field.get("default", ...) is None:
                del field["default"]
            if branches := [b for b in field.pop("anyOf", []) if b != {"type": "null"}]:
                field.update(branches[0] if len(branches) == 1 else {"anyOf": branches})
    return schema
