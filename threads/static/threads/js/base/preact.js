/** Preact and its hooks, which the template loads before any module, together with htm. */
import htm from "../../vendor/htm/htm.module.js";

/** @type {typeof import("preact").Component<Record<string, any>, object>} */
export const Component = window.preact.Component;
export const { createContext, render } = window.preact;
export const { useContext, useEffect, useId, useLayoutEffect, useMemo, useReducer, useRef, useState } = window.preactHooks;
/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => import("preact").ComponentChild} */
export const html = htm.bind(window.preact.h);

/**
 * Renders the component again whenever the observable changes.
 * @template {import("./observable.js").Observable} T
 * @param {T} observable
 */
export function useWatch(observable) {
  const [, refresh] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => observable.watch(refresh), [observable]);
  return observable;
}
