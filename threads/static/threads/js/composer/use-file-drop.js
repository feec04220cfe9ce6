import { useLayoutEffect, useRef, useState } from "../base/preact.js";

/** Takes files that are dropped anywhere on the page that holds `field`, or on its embedded chat. Tells whether some are being dragged over it. */
export function useFileDrop(field, onFiles) {
  const [dragging, setDragging] = useState(false);
  const latest = useRef(null);
  latest.current = onFiles;
  useLayoutEffect(() => {
    const root = field.current.getRootNode();
    const listening = new AbortController();
    function onDrag(event) {
      if (!event.dataTransfer?.types.includes("Files") || event.target.closest?.("dialog")) return;
      if (event.target.closest?.("[data-takes-files]")) return setDragging(false);
      event.preventDefault();
      setDragging(event.type === "dragover" || (event.type === "dragleave" && root.contains(event.relatedTarget)));
      if (event.type === "drop") latest.current(event.dataTransfer.files);
    }
    for (const type of ["dragover", "dragleave", "drop"]) root.addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return dragging;
}
