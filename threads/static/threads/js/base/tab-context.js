import { createContext, useContext } from "./preact.js";

/**
 * Hands the socket, the outbox, the drafts and the like to components, so that a page other than the chat can bring its own.
 * @type {import("preact").Context<typeof import("../live/tab-objects.js") & {router: {go(id: string): void, visit(url: string): void}, embedded?: boolean, openAgents?(): void}>}
 */
export const TabContext = createContext(null);

export const useTab = () => useContext(TabContext);
