/** The files that a person picks or drops, each named with its folders. */
import { gettext } from "../base/i18n.js";

/** What systems and programs leave in folders. The server leaves the same out of a zip. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.git\/|\._|~\$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;

/** @param {Iterable<File>} files */
export const picked = (files) =>
  [...files].filter((file) => !CLUTTER.test(file.webkitRelativePath)).map((file) => ({ name: file.webkitRelativePath || file.name, file }));

/** @param {DataTransfer} transfer */
export async function dropped(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? within(item.webkitGetAsEntry()) : picked([item.getAsFile()])));
  return (await Promise.all(found)).flat();
}

async function within(entry) {
  const name = entry.fullPath.replace(/^\//, "");
  if (CLUTTER.test(entry.isDirectory ? `${name}/` : name)) return [];
  try {
    if (entry.isFile) return [{ name, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) }];
    const reader = entry.createReader();
    const found = [];
    const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await more(); some.length > 0; some = await more()) found.push(...some);
    return (await Promise.all(found.map(within))).flat();
  } catch {
    return [{ name, problem: gettext("The browser can’t read it.") }];
  }
}
