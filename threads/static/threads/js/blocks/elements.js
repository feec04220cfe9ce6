export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const quietButton = (textContent, onclick) => element("button", { type: "button", className: "quiet", textContent, onclick });

export const note = (textContent) => element("p", { className: "block-note", dir: "auto", textContent });
