import { embedding } from "./embedding.js";

/** @import { PageConfig } from "../types.js" */

/**
 * What the server told the page. Every URL derives from `config.base`, so the site works under a sub-path.
 * @type {PageConfig}
 */
export const config = embedding.config ?? JSON.parse(document.getElementById("config").textContent);

export const timezone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
