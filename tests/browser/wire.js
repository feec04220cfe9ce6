// Runs before the page's scripts, and lets a test watch and gate the real socket.
window.wire = {
  sent: [],
  held: null,
  deaf: false,
  hold() {
    this.held = [];
  },
  release() {
    for (const send of this.held.splice(0)) send();
    this.held = null;
  },
  inject(frame) {
    this.socket.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(frame) }));
  },
};

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    Object.assign(wire, { socket: this, held: null, deaf: false });
    this.addEventListener("message", (event) => wire.deaf && event.stopImmediatePropagation());
  }

  send(data) {
    wire.sent.push(JSON.parse(data));
    if (wire.held) wire.held.push(() => super.send(data));
    else super.send(data);
  }
};
