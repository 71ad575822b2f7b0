"""A scenario that a model wrote: what it may say, and the code in it that a person must see."""

import difflib
import re
from collections.abc import Callable
from typing import Any

import yaml
from pydantic import ValidationError

from cujbench.capture.plan import edited_source, read_source
from cujbench.capture.spec import Scenario, ScenarioSpec
from cujbench.errors import CujbenchError, explain
from cujbench.yaml_text import parse_yaml

MAX_CHARACTERS = 50_000
# Given a scenario's name and its patch as a diff, says whether that code may run.
Consent = Callable[[str, str], bool]


def vet(text: str, trusted: ScenarioSpec) -> ScenarioSpec:
    """Raises CujbenchError unless the text stays on the app of `trusted` and names no command.

    Commands and addresses live in apps and journeys, so it can only refer to those that exist.
    """
    if len(text) > MAX_CHARACTERS:
        raise CujbenchError(f"the scenario is over the limit of {MAX_CHARACTERS:,} characters")
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise CujbenchError("write the scenario without YAML aliases")
        spec = ScenarioSpec.model_validate(parse_yaml(text))
    except ValidationError as error:
        raise CujbenchError(f"the scenario is not valid: {explain(error)}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise CujbenchError(f"the scenario is not valid YAML: {error}") from None
    if spec.app != trusted.app:
        raise CujbenchError(f"`app` must be {trusted.app!r}: no other app, and no commands")
    named = isinstance(spec.journey, str) and re.fullmatch(r"[\w-]+", spec.journey)
    if not named and spec.journey != trusted.journey:
        raise CujbenchError("`journey` must be the name of one of the app's journeys")
    for rule in (fault.edge for fault in spec.faults if fault.edge):
        for old, new in rule.rewrite.items():
            # What replaces the path's first slash would otherwise join the host's name.
            if "://" in old or (old[:1] in ("", "/") and not new.startswith("/")):
                raise CujbenchError("`rewrite` can change a path or a query, but not the origin")
    return spec


def diff_of(scenario: Scenario) -> str:
    """All that its faults do to the source, as a unified diff. Empty if they leave it alone."""
    lines: list[str] = []
    for file, after in edited_source(scenario, scenario.spec.faults).items():
        before = read_source(scenario, file)
        lines += difflib.unified_diff(
            before.split("\n"), after.split("\n"), f"a/{file}", f"b/{file}", lineterm=""
        )
    return "\n".join(lines)


def as_yaml(spec: ScenarioSpec) -> str:
    fields = spec.model_dump(mode="json", exclude_defaults=True)
    return yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


class _Dumper(yaml.SafeDumper):
    """Writes lines of code as a block, as a person would."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
