/** `<threads-chat>`, which `{% chat %}` draws in a host's page. Nothing more is fetched until the page has one. */
import { embedding } from "./base/embedding.js";
import { loadStyles } from "./embed/styles.js";

const NAME = "threads-chat";
let loading = null;

/** Components read the config and translate as they load, so they come last. */
async function load(config) {
  const translations = fetch(config.catalog).then((response) => response.json());
  const [styles, { catalog }] = await Promise.all([loadStyles(), translations]);
  Object.assign(embedding, { config, catalog });
  return { styles, ...(await import("./embed/mount.js")) };
}

class ChatElement extends HTMLElement {
  static observedAttributes = ["thread"];
  #root = this.attachShadow({ mode: "open" });
  #shown = null;

  connectedCallback() {
    this.#update();
  }

  disconnectedCallback() {
    this.#update();
  }

  attributeChangedCallback() {
    this.#update();
  }

  /** It looks at the element only after the wait, so a chat that is merely moved in the page stays as it is. */
  async #update() {
    const config = JSON.parse(this.dataset.config);
    loading ??= load(config);
    const { styles, mount } = await loading.catch((error) => {
      loading = null;
      this.#root.textContent = this.dataset.failure;
      throw error;
    });
    const thread = this.isConnected ? this.getAttribute("thread") : null;
    if (thread === (this.#shown?.thread ?? null)) return;
    this.#shown?.unmount();
    this.#root.adoptedStyleSheets = [styles];
    this.#shown = thread && { thread, unmount: mount(this.#root, thread, config) };
  }
}

if (!customElements.get(NAME)) customElements.define(NAME, ChatElement);
