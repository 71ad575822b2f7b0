app: ..
description: The link that repeats a search among the users leads to a page that does not exist.
split: test
faults:
  - release:
      package: wagtail
      buggy: "6.2.1"
      fixed: "6.2.2"
      licence: BSD-3-Clause
      files: [wagtail/users/views/users.py]
      requirements: ["Django<5.1"]
    type: availability
    alternatives: [{type: contract}]
journey:
  name: Find a volunteer by name
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Search for the moderator
      goto: /admin/pages/search/
      fill: {"main #id_q": moderator}
      expect: [{text: "Sorry, no pages match", in: main}]
    - name: Repeat the search among the users
      click: main >> role=link[name="Users"]
      expect: [{url: /admin/users/}, {text: moderator, in: "#listing-results"}]
expect: {fails_at: Repeat the search among the users}
