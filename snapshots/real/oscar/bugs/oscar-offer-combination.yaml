app: ..
description: An offer that was taken out of a combination still combines with the other offer.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.2"
      fixed: "3.2.2"
      licence: BSD-3-Clause
      files: [oscar/apps/dashboard/offers/forms.py]
      functions: [RestrictionsForm.save]
    type: data
journey:
  name: Change which offers can be used together
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the restrictions of the welcome treat
      goto: /dashboard/offers/1/
      click: "tr:has(th:text-is('Restrictions')) a"
      expect: [{text: Gift bundle, in: .select2-selection--multiple}]
    - name: Combine it with the tea party instead of the gift bundle
      select: {"#id_combinations": Tea party}
      click: "button:has-text('Save this offer')"
      expect: [{text: "Offer 'Welcome treat' updated"}]
    - name: Open the gift bundle
      goto: /dashboard/offers/
      click: "td a:text-is('Gift bundle')"
      expect: [{text: Gift bundle, in: h1}]
    - name: Check that it now stands alone
      click: "tr:has(th:text-is('Restrictions')) a"
      expect:
        - {visible: .select2-selection--multiple}
        - {no_text: Welcome treat, in: .select2-selection--multiple}
expect: {fails_at: Check that it now stands alone}
