import { useLayoutEffect, useRef, useState } from "../base/preact.js";
import { router } from "./tab.js";

const NARROW = matchMedia("(width < 48rem)");

/** On a narrow screen the sidebar is a drawer. It takes the focus as it opens, and hands it back as it closes. */
export function useDrawer() {
  const [open, setOpen] = useState(false);
  const wasOpen = useRef(false);
  const close = () => setOpen(false);
  useLayoutEffect(() => router.watch(close), []);
  useLayoutEffect(() => {
    NARROW.addEventListener("change", close);
    return () => NARROW.removeEventListener("change", close);
  }, []);
  useLayoutEffect(() => {
    if (open) document.querySelector(".sidebar a").focus();
    else if (wasOpen.current && !document.activeElement.closest("main")) document.querySelector(".drawer-button")?.focus();
    wasOpen.current = open;
  }, [open]);

  // Escape closes one layer at a time: a menu or a dialog first.
  const onKeyDown = ({ key }) => key === "Escape" && !document.querySelector(".menu:popover-open, dialog[open]") && close();
  return { open, show: () => setOpen(true), close, onKeyDown };
}
