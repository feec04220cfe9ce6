import { gettext } from "../base/i18n.js";

/** What cut a complete answer short, by the message's `ending`. */
export const CUT_SHORT = {
  max_tokens: gettext("The answer was cut off at the token limit."),
  max_steps: gettext("The agent stopped at its step limit."),
  refusal: gettext("The model refused, or its provider blocked the answer."),
};

/** A notice comes from the site, so an answer that holds nothing else is still empty. */
export const isEmpty = ({ parts }) => parts.every(({ type }) => type === "notice");
