import { unfoldAround } from "../markdown/code.js";

const MAX_MARKS = 200;

/** Marks a message and the `words` in it, without touching its nodes. Returns the box of the first, and how to undo it. */
export function highlightMatch(article, words) {
  const ranges = rangesOf(article, words);
  for (const { startContainer } of ranges) unfoldAround(startContainer);
  article.dataset.found = "";
  CSS.highlights?.set("found", new Highlight(...ranges));
  return {
    box: (ranges[0] ?? article).getBoundingClientRect(),
    unmark() {
      delete article.dataset.found;
      CSS.highlights?.delete("found");
    },
  };
}

function rangesOf(article, words) {
  if (words.length === 0) return [];
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "gi");
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const ranges = [];
  while (walker.nextNode() && ranges.length < MAX_MARKS) {
    const node = walker.currentNode;
    if (node.parentElement.closest("details, footer, annotation")) continue;
    for (const { index, 0: word } of node.nodeValue.matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      ranges.push(range);
    }
  }
  return ranges.slice(0, MAX_MARKS);
}
