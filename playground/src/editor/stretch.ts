import type { Position, Range } from "../engine/protocol";

/** A part of a text, in UTF-16 units. */
export interface Stretch {
  from: number;
  to: number;
}

export function stretchOf({ start, end }: Range, text: string): Stretch {
  const lines = text.split("\n");
  const offset = ({ line, column }: Position) => {
    const above = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    return Math.min(text.length, above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length);
  };
  return { from: offset(start), to: offset(end) };
}
