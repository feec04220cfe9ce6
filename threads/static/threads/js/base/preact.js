/** Preact and its hooks, which the template loads before any module, together with htm. */
import htm from "../../vendor/htm/htm.module.js";

export const { Component, render } = window.preact;
export const { useEffect, useId, useLayoutEffect, useMemo, useReducer, useRef, useState } = window.preactHooks;
export const html = htm.bind(window.preact.h);

/** Renders the component again whenever the observable changes. */
export function useWatch(observable) {
  const [, refresh] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => observable.watch(refresh), [observable]);
  return observable;
}
