/** A bare address ends at a space, which Chinese and Japanese don't put after one. */

const ADDRESS = /^(?:https?:\/\/|www\.)[^\s<]+/i;
// Their letters can be part of a path, so only punctuation ends that. A host also ends where its script changes.
const END = /[、。〈-】〔-〟！（），：；？［］｛｝～｡“”‘…—]|(?<=^(?:\w+:\/\/)?[\w.:-]+\.[\w:]+)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** An extension for marked, which reads the shortened address by its own rules. */
export const addressSyntax = {
  name: "address",
  level: "inline",
  tokenizer(source) {
    const end = this.lexer.state.inLink ? -1 : (ADDRESS.exec(source)?.[0].search(END) ?? -1);
    return end < 0 ? undefined : this.lexer.tokenizer.url(source.slice(0, end));
  },
};
