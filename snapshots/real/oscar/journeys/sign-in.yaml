name: Sign in to the dashboard
steps:
  - name: Sign in as the manager
    goto: /dashboard/login/
    fill: {"#id_username": manager, "#id_password": example-password}
    click: "#dashboard_login_form [type=submit]"
    expect: [{text: manager@example.com}]
