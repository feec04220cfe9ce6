// The search box is labelled only by a picture, in a template that has no block to override.
const box = /** @type {HTMLInputElement} */ (document.getElementById("searchbar"));
if (box) box.ariaLabel = box.labels[0].querySelector("img").alt;

// The two-list chooser, which is built on load, gives its icons a label but no role that may carry one.
addEventListener("load", () => {
  for (const icon of document.querySelectorAll(".selector span[aria-label]")) icon.role = "img";
});
