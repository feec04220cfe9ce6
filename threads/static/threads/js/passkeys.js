// django-allauth's script talks to the device. This one says why that failed, and makes Enter work.
const problem = document.querySelector(".passkey-problem");

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  const { address, known, failed } = problem.dataset;
  const { name } = /** @type {CustomEvent} */ (event).detail.exception;
  if (!isSecureContext || name === "SecurityError") problem.textContent = address;
  else problem.textContent = name === "InvalidStateError" ? known : failed;
});

const add = /** @type {HTMLButtonElement} */ (document.querySelector("#add-passkey"));
add?.form.addEventListener("submit", (event) => {
  event.preventDefault();
  add.click();
});
