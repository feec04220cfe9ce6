// The search box is labelled only by a picture, in a template that has no block to override.
const box = document.getElementById("searchbar");
if (box) box.ariaLabel = box.labels[0].querySelector("img").alt;
