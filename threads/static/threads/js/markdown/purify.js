import "../../vendor/dompurify/purify.min.js";

/** Taken at once: in a host's page the global goes back to the host. */
export const createPurifier = window.DOMPurify;
export const { sanitize } = createPurifier;
