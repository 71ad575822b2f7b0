// Building elements. A string is always text: nothing in the viewer parses markup.

function build(element, classes, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(value);
    else if (name === "style")
      Object.entries(value).forEach((s) => element.style.setProperty(...s));
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  return fill(element, children);
}

/** An HTML element: h("a.chip", {href}, "text"). */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(element, classes, attributes, children);
}

/** Replace the children. Lists are flattened; null, undefined and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== null && child !== false) element.append(child);
  }
  return element;
}

/** Mark the descendants whose data-id is this one, and unmark the others. */
export function markSelected(root, id) {
  for (const node of root.querySelectorAll("[data-id]")) {
    node.classList.toggle("selected", node.dataset.id === id);
  }
}
