import { useLayoutEffect } from "../base/preact.js";

/** Names the browser's tab after what is on screen, if that has a name. */
export function useTitle(name) {
  useLayoutEffect(() => {
    document.title = name ? `${name} · agentsite` : "agentsite";
  }, [name]);
}
