name: Open the garden's records
steps:
  - name: Open the garden's records
    goto: /garden
    expect: [{text: Often asked for}]
