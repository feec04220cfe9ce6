// For the type checker: what the templates load before any module, and the libraries in vendor/.

interface Window {
  preact: typeof import("preact");
  preactHooks: typeof import("preact/hooks");
  django: {
    gettext(text: string): string;
  };
  DOMPurify: {
    (window: Window): { addHook(name: string, hook: (node: Element, data: { attrName: string; attrValue: string; keepAttr: boolean }) => void): void; sanitize(html: string, options: object): string };
    sanitize(html: string, options: object): DocumentFragment;
  };
  /** Loaded on first use. */
  katex?: { renderToString(tex: string, options: object): string };
}

// Newer than TypeScript's own declarations.
interface Document {
  ariaNotify?(text: string): void;
}
interface JSON {
  rawJSON(text: string): object;
}

// The page selects only HTML elements by class or attribute.
interface ParentNode {
  querySelector<Tag extends keyof HTMLElementTagNameMap>(selector: Tag): HTMLElementTagNameMap[Tag] | null;
  querySelector(selector: string): HTMLElement | null;
  querySelectorAll<Tag extends keyof HTMLElementTagNameMap>(selector: Tag): NodeListOf<HTMLElementTagNameMap[Tag]>;
  querySelectorAll(selector: string): NodeListOf<HTMLElement>;
}

declare module "*/htm.module.js";
declare module "*/marked.esm.js";
declare module "*/marked-cjk-friendly/index.js";
declare module "*.min.js";
declare module "*.min.mjs";
declare module "*.umd.js";
