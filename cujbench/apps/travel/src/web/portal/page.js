// Shows the elements that belong to the address.

import { api } from "./api.js";

function show() {
  for (const element of document.querySelectorAll("[data-paths]")) {
    element.hidden = !element.dataset.paths.split(" ").includes(location.pathname);
  }
}

document.addEventListener("portal:go", ({ detail }) => {
  if (detail.path !== location.pathname) history.pushState(null, "", detail.path);
  show();
});
addEventListener("popstate", show);
show();

api("GET", "/api/notice").then(
  (notice) => (document.querySelector("#notice").textContent = notice.text),
  (error) => console.warn(`[portal] no notice: ${error.message}`),
);
