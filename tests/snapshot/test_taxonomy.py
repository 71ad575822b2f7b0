import pytest
from pydantic import ValidationError

from cujbench.snapshot import Component, Taxonomy


@pytest.mark.parametrize(
    ("field", "spelling", "name"),
    [
        ("component", " LEDGER-service ", "ledger"),
        ("component", "None", "none"),
        ("component", "ledgers", None),
        ("layer", "Infra", "infrastructure"),
        ("type", "Rate limit", "rate_limit"),
    ],
)
def test_aliases_case_and_separators_are_resolved(incident, field, spelling, name):
    assert incident.manifest.taxonomy.resolve(field, spelling) == name


def test_the_most_specific_pattern_owns_a_route(incident):
    taxonomy = incident.manifest.taxonomy
    assert taxonomy.route_owner("/api/orders/7") == "orders"
    assert taxonomy.route_owner("/app.js") == "web"
    assert taxonomy.code_owner("README.md") is None


def test_a_name_cannot_mean_two_components():
    with pytest.raises(ValidationError, match="names both a and b"):
        Taxonomy(components=(Component(name="a"), Component(name="b", aliases=("A",))))
