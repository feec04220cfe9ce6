/** The page behind a read-only link: the server sends each answer as text, which is rendered as in the chat. */
import { lex, renderBlocks } from "./markdown/render.js";

for (const source of document.querySelectorAll(".source")) source.replaceWith(renderBlocks(lex(source.textContent)));
