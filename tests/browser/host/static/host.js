window.preact = window.DOMPurify = "the host's";
window.shortcuts = [];
addEventListener("keydown", ({ key }) => shortcuts.push(key));
