import "../../vendor/dompurify/purify.min.js";

/** Taken at once: in a host's page the global goes back to the host. */
export const { sanitize } = window.DOMPurify;
