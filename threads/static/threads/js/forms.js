// On the pages that the server draws, a double click or a double Enter sends a form once.
// The guard lifts by itself, since a form that answers with a download leaves its page open.
const REPEAT_MS = 1000;

let last = null;

addEventListener("submit", (event) => {
  const { target: form, timeStamp } = event;
  if (event.defaultPrevented) return;
  if (last?.form === form && timeStamp - last.timeStamp < REPEAT_MS) event.preventDefault();
  else last = { form, timeStamp };
});
addEventListener("input", () => (last = null));
