name: Sign in
steps:
  - name: Sign in
    goto: /admin/login/?next=/admin/
    fill: {"#id_username": manager, "#id_password": public-example}
    click: input[type=submit]
    expect: [{text: Site administration}]
