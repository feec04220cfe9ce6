/** A code block that can also be looked at. A button in its caption changes between the two. */
import { fill, gettext } from "../base/i18n.js";
import { diagramOf } from "./diagram.js";
import { note, quietButton } from "./elements.js";
import { previewOf } from "./preview.js";

/** Returns the button. What `make` gives is made when it is first shown. */
function addView(code, label, make) {
  const figure = code.closest(".code");
  const button = quietButton(label, () => {
    if (!figure.querySelector(".view")) figure.append(make());
    button.textContent = figure.classList.toggle("viewed") ? gettext("Source") : label;
  });
  figure.querySelector("figcaption > button").before(button);
  return button;
}

export function offerPreview(code) {
  addView(code, gettext("Preview"), () => previewOf(code.textContent, gettext("Preview")));
}

export async function drawDiagram(code) {
  try {
    const diagram = await diagramOf(code.textContent);
    addView(code, gettext("Diagram"), () => diagram).click();
  } catch (error) {
    const cause = error.message.split("\n")[0];
    code.closest(".code").querySelector("figcaption").after(note(fill(gettext("This diagram can’t be drawn. %(cause)s"), { cause })));
  }
}
