// A tool may have changed the ticket, so it is drawn again whenever an answer ends.
document.addEventListener("threads-chat:idle", async () => {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const ticket = page.getElementById("ticket");
  if (ticket) document.getElementById("ticket").replaceWith(ticket);
});
