// Colours and indents HCL, both files and bare expressions. The engine does the real parsing.

import { StreamLanguage, type StringStream } from "@codemirror/language";

/** What is open, innermost last: a bracket, `"`, `${`, `/*`, or `<<` and a heredoc's delimiter. */
type Open = string[];

const KEYWORD = /^(for|in|if|else|endif|endfor)$/;
const LITERAL = /^(true|false|null)$/;
const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*/u;

function comment(stream: StringStream, open: Open): string {
  if (stream.match(/^.*?\*\//)) open.pop();
  else stream.skipToEnd();
  return "comment";
}

function template(stream: StringStream, open: Open, opener: string): string {
  if (stream.match(/^[$%]\{/)) {
    open.push("${");
    return "meta";
  }
  const isQuoted = opener === '"';
  if (isQuoted ? stream.eat('"') : stream.sol() && stream.string.trim() === opener.slice(2)) {
    if (!isQuoted) stream.skipToEnd();
    open.pop();
  } else {
    stream.match(isQuoted ? /^(\\.|\$\$\{|%%\{|[^\\"$%]+|.)/s : /^(\$\$\{|%%\{|[^$%]+|.)/s);
    if (isQuoted && stream.eol()) open.pop();
  }
  return "string";
}

function name(stream: StringStream, open: Open): string | null {
  const [word, isAttribute] = [stream.current(), stream.string[stream.start - 1] === "."];
  const startsLine = stream.start === stream.indentation();
  if (isAttribute) return null;
  if (stream.match(/^\s*=(?![=>])/, false)) return "propertyName";
  if (LITERAL.test(word)) return "atom";
  if (KEYWORD.test(word)) return "keyword";
  if (stream.match(/^(::[\w-]+)*(?=\()/)) return "labelName";
  return startsLine && open.at(-1) !== "[" && stream.match(/^\s+["{]/, false) ? "keyword" : null;
}

function code(stream: StringStream, open: Open): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(/^(#|\/\/).*/)) return "comment";
  if (stream.match(/^\d+(\.\d+)?([eE][+-]?\d+)?/)) return "number";
  if (stream.match(NAME)) return name(stream, open);
  if (stream.match(/^("|<<-?[\w-]+$|\/\*)/)) {
    open.push(stream.current().replace("<<-", "<<"));
    return stream.current() === "/*" ? "comment" : "string";
  }
  if (stream.match(/^[[({]/)) open.push(stream.current());
  else if (stream.match(/^[\])}]/)) return open.pop() === "${" ? "meta" : null;
  else stream.next();
  return null;
}

export const hcl = StreamLanguage.define<{ open: Open }>({
  startState: () => ({ open: [] }),
  token(stream, { open }) {
    const inner = open.at(-1) ?? "";
    if (inner === "/*") return comment(stream, open);
    return inner === '"' || inner.startsWith("<<") ? template(stream, open, inner) : code(stream, open);
  },
  indent({ open }, rest, { unit }) {
    if (open.some((opener) => opener.length > 1)) return null;
    return Math.max(0, open.length - (/^\s*[\])}]/.test(rest) ? 1 : 0)) * unit;
  },
  languageData: {
    commentTokens: { line: "#" },
    indentOnInput: /^\s*[\])}]$/,
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});
