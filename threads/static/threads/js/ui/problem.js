import { html } from "../base/preact.js";

export const Problem = ({ text }) => text && html`<p class="problem" role="alert" dir="auto">${text}</p>`;
