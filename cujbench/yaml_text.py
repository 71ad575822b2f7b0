"""Parsing YAML so that what a person typed stays as it was typed."""

from typing import Any

import yaml

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"


class _Loader(_Base):  # type: ignore[misc]
    """YAML 1.1 reads the postcode 01234 as 668, 12.50 as 12.5 and the country NO as false."""


class _TextLoader(_Base):  # type: ignore[misc]
    """Leaves every value as text, for lists whose fields have no types."""


def _as_typed(loader: _Loader, node: yaml.ScalarNode) -> Any:
    """The value if it spells the same text, or else the text, which a typed field still takes."""
    text = loader.construct_scalar(node)
    try:
        value = _Base.yaml_constructors[node.tag](loader, node)
    except (ValueError, LookupError):
        return text
    return value if str(value).lower() == text.lower() else text


for _kind in ("int", "float", "bool"):
    _Loader.add_constructor(_TAG + _kind, _as_typed)
    _TextLoader.add_constructor(_TAG + _kind, _Base.construct_scalar)
for _loader in (_Loader, _TextLoader):
    for _kind in ("timestamp", "value", "binary"):
        _loader.add_constructor(_TAG + _kind, _Base.construct_scalar)


def parse_yaml(text: str, typed: bool = True) -> Any:
    """Raises ValueError, with the place and the reason, if the text is not YAML.

    Unless `typed`, numbers and truth values stay text.
    """
    try:
        loader = (_Loader if typed else _TextLoader)(text)
        if (root := loader.get_single_node()) is None:
            return None
        _check(root, {})
        return loader.construct_document(root)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _check(node: yaml.Node, finished: dict[int, bool]) -> None:
    """PyYAML keeps the last of two equal keys without a word, and lets a value hold itself."""
    if id(node) in finished:
        if not finished[id(node)]:
            raise ValueError(f"the value on line {node.start_mark.line + 1} holds itself")
        return
    finished[id(node)] = False
    if isinstance(node, yaml.MappingNode):
        keys = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != _TAG + "merge":
                if key.value in keys:
                    raise ValueError(f"line {key.start_mark.line + 1} repeats {key.value!r}")
                keys.add(key.value)
            _check(value, finished)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check(item, finished)
    finished[id(node)] = True
