app: ..
description: The buttons in the header of the page explorer vanish after a search.
split: test
faults:
  - release:
      package: wagtail
      buggy: "7.3.1"
      fixed: "7.3.2"
      licence: BSD-3-Clause
      files:
        - wagtail/admin/templates/wagtailadmin/pages/explorable_index_results.html
        - wagtail/admin/templates/wagtailadmin/pages/index_results.html
    type: data
journey:
  name: Add advice that is not there yet
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the advice section
      goto: /admin/pages/4/
      expect: [{visible: "header >> role=link[name='Add child page']"}]
    - name: Look for advice on rhubarb
      fill: {"#id_q": rhubarb}
      expect: [{url: q=rhubarb}, {no_text: Making compost, in: "#listing-results"}]
    - name: Start a new page
      click: header >> role=link[name="Add child page"]
      expect: [{text: Article page, in: main}]
expect: {fails_at: Start a new page}
