class NoteList extends HTMLElement {
  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.innerHTML = `<ul></ul><input name="title"> <button>Add</button>`;
    root.querySelector("button").onclick = () => {
      const title = root.querySelector("input").value;
      this.dispatchEvent(new CustomEvent("note-added", { detail: { title } }));
    };
  }

  show(notes) {
    const items = notes.map((note) => {
      const item = document.createElement("li");
      item.textContent = note.title.trim();
      return item;
    });
    this.shadowRoot.querySelector("ul").replaceChildren(...items);
    this.hidden = false;
  }
}
customElements.define("note-list", NoteList);
