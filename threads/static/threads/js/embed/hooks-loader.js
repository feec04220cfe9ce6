/** Run as a module, Preact's hooks can't find `window`. They do take an AMD loader, so this is one, for them alone. */
function define(_dependencies, factory) {
  const preactHooks = {};
  factory(preactHooks, window.preact);
  Object.assign(window, { preactHooks });
}

Reflect.set(window, "define", Object.assign(define, { amd: true }));
