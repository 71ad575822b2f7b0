guide: >-
  The app is one program, so what counts here is where in its source the bug lies: submit the
  fewest lines that must change as blocks. A path starts with its package's folder. If no tool
  shows the source, still give your best guess at the file and the lines.
  component: app.
  layer: frontend if those lines run in the browser, and backend if they run on the server, as
  templates do.
  type: what the app does wrong; take the first that fits.
components:
  - name: app
    description: The whole application, with its pages, scripts and styles.
    routes: ["*"]
    code: ["*"]
