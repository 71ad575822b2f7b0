"""Parsing YAML so that what a person typed stays as it was typed."""

from typing import Any

import yaml

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):  # type: ignore[misc]
    """YAML 1.1 reads the postcode 01234 as 668, 12.50 as 12.5 and the country NO as false."""


def _as_typed(loader: _Loader, node: yaml.ScalarNode) -> Any:
    """The value if it spells the same text, or else the text, which a typed field still takes."""
    value = _Base.yaml_constructors[node.tag](loader, node)
    same = str(value).lower() == node.value.lower() and not node.tag.endswith("timestamp")
    return value if same else node.value


for _kind in ("int", "float", "bool", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _as_typed)


def parse_yaml(text: str) -> Any:
    """Raises ValueError, with the place and the reason, if the text is not YAML."""
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None
