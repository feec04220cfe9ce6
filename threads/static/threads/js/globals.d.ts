// For the type checker: what the templates load before any module, and the libraries in vendor/.

interface Window {
  preact: typeof import("preact");
  preactHooks: typeof import("preact/hooks");
  django: {
    gettext(text: string): string;
    interpolate(text: string, values: object, named: boolean): string;
  };
  DOMPurify: { sanitize(html: string, options: object): DocumentFragment };
  /** Loaded on first use. */
  katex?: { render(tex: string, target: Element, options: object): void };
}

declare module "*/htm.module.js";
declare module "*/marked.esm.js";
declare module "*/marked-cjk-friendly/index.js";
declare module "*.min.js";
