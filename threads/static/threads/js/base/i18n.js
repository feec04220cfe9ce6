/** Django's JavaScript catalog, which the template loads before any module. */
export const { gettext } = window.django;

/** Fills the `%(name)s` places of a translated string. */
export const fill = (text, values) => window.django.interpolate(text, values, true);
