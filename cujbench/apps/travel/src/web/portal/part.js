// The base of every team's elements: a shadow root, the house style and safe markup.

const house = new CSSStyleSheet();
house.replaceSync(`
  :host { display: block; }
  h2, p { margin: 0; }
  small { display: block; color: var(--soft); font-size: 13px; }
  label { display: grid; flex: 1; gap: 4px; color: var(--soft); font-size: 13px; }
  input, select, button { height: 40px; box-sizing: border-box; border-radius: 6px; font: inherit; }
  input, select { padding: 0 10px; border: 1px solid var(--line); background: #fff; font-size: 16px; }
  button { padding: 0 18px; border: 0; background: var(--accent); color: #fff; cursor: pointer; }
  button.quiet { background: #e2f0f0; color: var(--accent); }
  button:disabled { background: var(--line); color: var(--soft); cursor: default; }
  .card { padding: 18px 20px; border: 1px solid var(--line); border-radius: 8px; background: #fff; }
  .row { display: flex; align-items: center; gap: 16px; }
  form.row { align-items: end; }
  .stack { display: grid; gap: 12px; align-content: start; }
  .columns { display: grid; grid-template-columns: 3fr 2fr; gap: 20px; }
  .grow { flex: 1; }
  .big { font-size: 22px; font-weight: 700; }
  .tag { padding: 4px 10px; border-radius: 4px; background: var(--sun); color: var(--ink); }
  [role=alert] { margin-top: 12px; padding: 12px 16px; background: #fde7e4; color: #9d1c0f; }
`);

export const DAYS = {
  mon: "Monday", tue: "Tuesday", wed: "Wednesday", thu: "Thursday",
  fri: "Friday", sat: "Saturday", sun: "Sunday",
};

class Markup extends String {}

function safe(value) {
  if (Array.isArray(value)) return value.map(safe).join("");
  if (value instanceof Markup) return value;
  return String(value ?? "").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function html(strings, ...values) {
  return new Markup(String.raw({ raw: strings }, ...values.map(safe)));
}

export function euros(cents) {
  return `€${(cents / 100).toFixed(2)}`;
}

export class Part extends HTMLElement {
  constructor(css = "") {
    super();
    const own = new CSSStyleSheet();
    own.replaceSync(css);
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [house, own];
  }

  draw(markup) {
    this.shadowRoot.innerHTML = safe(markup);
  }

  find(selector) {
    return this.shadowRoot.querySelector(selector);
  }

  /** Handle an event of whatever matches the selector, now or after the next draw. */
  when(type, selector, handler) {
    this.shadowRoot.addEventListener(type, (event) => {
      const target = event.target.closest(selector);
      if (!target) return;
      event.preventDefault();
      this.attempt(() => handler(target));
    });
  }

  /** Handle another team's event. */
  hear(type, handler) {
    document.addEventListener(type, (event) => this.attempt(() => handler(event.detail)));
  }

  tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  async attempt(work) {
    this.find("[role=alert]")?.remove();
    try {
      await work();
    } catch (error) {
      console.error(`[${this.localName}] ${error.cause ?? error}`);
      const alert = Object.assign(document.createElement("p"), { role: "alert" });
      alert.textContent = error.cause ? error.message : "This part of the page is not working.";
      this.shadowRoot.append(alert);
    }
  }
}
