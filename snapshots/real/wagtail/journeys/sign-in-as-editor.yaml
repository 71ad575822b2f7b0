name: Sign in as the editor
steps:
  - name: Sign in as the editor
    goto: /admin/login/
    fill: {"#id_username": editor, "#id_password": public-demo-password}
    click: button[type=submit]
    expect: [{text: Community Garden, in: main}]
