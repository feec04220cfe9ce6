import { embedding } from "./embedding.js";

/** Django's JavaScript catalog, which our templates load before any module. In a host's page that one is the host's. */
export const gettext = embedding.catalog ? (text) => embedding.catalog[text] || text : window.django.gettext;

/** Fills the `%(name)s` places of a translated string. */
export const fill = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
