app: ..
description: The site's history says that a new redirect was edited.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "5.1.2"
      fixed: "5.1.3"
      licence: BSD-3-Clause
      files: [wagtail/contrib/redirects/views.py]
    type: data
journey:
  name: Add a redirect and check the record of it
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the redirects
      goto: /admin/redirects/
      click: "header a:has-text('Add redirect')"
      expect: [{visible: "#id_old_path"}]
    - name: Send the old blog to the news
      fill: {"#id_old_path": /blog, "#id_redirect_link": "https://cms.example/news/"}
      click: input[value=Save]
      expect: [{text: "Redirect '/blog' added."}]
    - name: Look it up in the site history
      goto: /admin/reports/site-history/
      expect: [{text: Created, in: "table.listing tbody tr:first-child"}]
expect: {fails_at: Look it up in the site history}
