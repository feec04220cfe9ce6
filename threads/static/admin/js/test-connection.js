// Shows the test under the form, since leaving the page would lose the key that is typed there.

const button = /** @type {HTMLButtonElement} */ (document.getElementById("test-connection"));
const result = document.getElementById("test-result");

async function tested() {
  const response = await fetch(button.formAction, { method: "POST", body: new FormData(button.form) });
  return new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".tested");
}

button?.addEventListener("click", async (event) => {
  event.preventDefault();
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  result.replaceChildren(result.dataset.waiting);
  result.replaceChildren((await tested().catch(() => null)) ?? result.dataset.failed);
  button.ariaDisabled = null;
});

// Enter would press Save, the form's first button.
document.getElementById("test-model")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  button.click();
});
