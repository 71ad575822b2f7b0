name: Sign in
steps:
  - name: Sign in
    goto: /admin/login/
    fill: {"#id_username": admin, "#id_password": public-demo-password}
    click: button[type=submit]
    expect: [{text: Community Garden, in: main}]
