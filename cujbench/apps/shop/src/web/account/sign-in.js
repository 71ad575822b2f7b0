import { send } from "../shell/api.js";
import { attempt, emit, field, h } from "../shell/ui.js";

const STORAGE_KEY = "hearth.email";

function input(name, autocomplete) {
  return h("input", { id: name, name, type: name, autocomplete, required: true });
}

function welcome(view, email) {
  async function signOut() {
    await send("DELETE", "/api/account/session");
    localStorage.removeItem(STORAGE_KEY);
    emit("account:changed");
    render(view);
  }

  const outcome = h("div");
  const onclick = () => attempt(outcome, signOut);
  return h(
    "div",
    { class: "panel narrow" },
    h("h1", {}, "Welcome back"),
    h("p", { id: "signed-in" }, `You are signed in as ${email}.`),
    h("a", { id: "to-orders", class: "button", href: "/orders" }, "See your orders"),
    h("button", { class: "quiet", onclick }, "Sign out"),
    outcome,
  );
}

export function render(view) {
  const outcome = h("div");

  async function signIn() {
    const credentials = Object.fromEntries(new FormData(form));
    const { email } = await send("POST", "/api/account/session", credentials);
    localStorage.setItem(STORAGE_KEY, email);
    emit("account:changed");
    view.replaceChildren(welcome(view, email));
  }

  const form = h(
    "form",
    { class: "panel narrow" },
    h("h1", {}, "Sign in"),
    field("Email", input("email", "username")),
    field("Password", input("password", "current-password")),
    h("button", { id: "sign-in" }, "Sign in"),
    outcome,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(outcome, signIn);
  });
  view.replaceChildren(form);
}
