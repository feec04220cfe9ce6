import { config } from "./config.js";

export const threadUrl = (id) => (id ? `${config.base}t/${encodeURIComponent(id)}/` : config.base);
export const messageUrl = (thread, id) => `${threadUrl(thread)}?m=${encodeURIComponent(id)}`;
export const projectUrl = (id) => `${config.base}p/${encodeURIComponent(id)}/`;
