const API = "https://api.notes.example";
const form = document.querySelector("#sign-in");
const list = document.querySelector("note-list");

async function post(path, body) {
  const headers = { "content-type": "application/json" };
  if (localStorage.token) headers.authorization = `Bearer ${localStorage.token}`;
  const options = { method: "POST", headers, credentials: "include", body: JSON.stringify(body) };
  const response = await fetch(API + path, options);
  if (!response.ok) {
    document.querySelector("#status").textContent = "That did not work.";
    throw new Error(`${path} answered ${response.status}`);
  }
  return response.json();
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const [user, password] = form.querySelectorAll("input");
  const { token, notes } = await post("/login", { user: user.value, password: password.value });
  localStorage.token = token;
  form.remove();
  list.show(notes);
};

list.addEventListener("note-added", async ({ detail }) => {
  const { notes } = await post("/notes", detail);
  list.show(notes);
});
