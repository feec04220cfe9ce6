/** Our libraries put themselves on `window`, or register with a module loader there. The host's own are set aside meanwhile. */
const NAMES = ["preact", "preactHooks", "DOMPurify", "define"];

const kept = NAMES.map((name) => ({ name, had: name in window, value: window[name] }));
for (const name of NAMES) Reflect.set(window, name, undefined);

export function restoreGlobals() {
  for (const { name, had, value } of kept) {
    if (had) Reflect.set(window, name, value);
    else Reflect.deleteProperty(window, name);
  }
}
