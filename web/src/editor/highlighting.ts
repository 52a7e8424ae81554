import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StreamParser,
} from "@codemirror/language";
import { fortran } from "@codemirror/legacy-modes/mode/fortran";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Language } from "./program";

/** Either assembler, given the patterns of its comments, its labels and its own words. */
function assembly(comment: RegExp, label: RegExp, word: RegExp): StreamParser<unknown> {
  return {
    token(stream) {
      if (stream.sol() && stream.match(comment)) return "comment";
      if (stream.sol() && stream.match(label)) return "labelName";
      if (stream.match(/^;.*/)) return "comment";
      if (stream.match(word)) return "keyword";
      if (stream.match(/^\d+\b/)) return "number";
      if (!stream.match(/^\w+/)) stream.next();
      return null;
    },
  };
}

/** CodeMirror's Fortran is of the free form, which has no comment cards. */
const fixedForm: StreamParser<unknown> = {
  ...fortran,
  token: (stream, state) =>
    stream.sol() && stream.match(/^[c*].*/i) ? "comment" : fortran.token(stream, state),
};

const PARSERS: Record<Language, StreamParser<unknown>> = {
  cal: assembly(/^\*.*/, /^[\w$@%]+/, /^([ABSTV]\d+|V[LM])\b/i),
  sr: assembly(/^;.*/, /^[\w.]+:/, /^\.[a-z]+/i),
  f: fixedForm,
  rs: rust,
};

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: [tags.number, tags.string, tags.atom], color: "var(--code-literal)" },
  { tag: tags.labelName, fontWeight: "bold" },
]);

export function highlighting(language: Language): Extension {
  return [StreamLanguage.define(PARSERS[language]), syntaxHighlighting(COLOURS)];
}
