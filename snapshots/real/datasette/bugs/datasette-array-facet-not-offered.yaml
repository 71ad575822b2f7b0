app: ..
description: A column of lists is not offered as a facet when one of its cells is blank.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.55"
      fixed: "0.56"
      licence: Apache-2.0
      files: [datasette/facets.py]
      functions: [ArrayFacet.suggest]
      requirements: ["PyYAML==5.3.1", "MarkupSafe<2.1"]
    type: data
journey:
  name: Compare the treatments of cuttings
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the cuttings
      click: a[href="/garden/cuttings"]
      expect: [{text: Rosemary}]
    - name: See the choices for spring
      fill: {"[name=_filter_value]": "spring"}
      select: {"[name=_filter_column]": season, "[name=_filter_op]": exact}
      click: input[value=Apply]
      expect: [{text: 3 rows where}, {text: treatments (array), in: .suggested-facets}]
    - name: See the choices for autumn
      fill: {"[name=_filter_value_1]": autumn}
      click: input[value=Apply]
      expect: [{text: Quince}, {text: treatments (array)}]
expect: {fails_at: See the choices for autumn}
