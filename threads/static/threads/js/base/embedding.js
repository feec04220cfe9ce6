/** @import { PageConfig } from "../types.js" */

/**
 * What stands in for our own page's templates and address bar in somebody else's page.
 * `embed.js` fills it before it loads any component. On our own pages it stays empty.
 * @type {{config?: PageConfig, catalog?: Record<string, string>, onSignedOut?: () => void}}
 */
export const embedding = {};
