// For the pages that make a token, a link or a secret, and show it once.
import { COPIED_FOR_MS, copy } from "./ui/clipboard.js";

for (const button of document.querySelectorAll(".secret button")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    await copy(button.previousElementSibling.textContent);
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = label), COPIED_FOR_MS);
  });
}

// The answer to a second click would replace the only page that has the secret.
for (const form of document.querySelectorAll(".new-token, #invitation_form, #webhook_form")) {
  let sent = false;
  form.addEventListener("submit", (event) => {
    if (sent) event.preventDefault();
    sent = true;
  });
  form.addEventListener("input", () => (sent = false));
  addEventListener("pageshow", () => (sent = false));
}
