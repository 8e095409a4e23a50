// What the engine wrote, shown as text.

import type { Coloured, Problem } from "./engine/protocol";

export function Terminal({ text }: { text: Coloured }) {
  const [plain, ...pieces] = text.trimEnd().split("\x1b[");
  let classes = "";
  const spans = pieces.map((piece) => {
    const end = piece.indexOf("m");
    const code = piece.slice(0, end);
    classes = code === "0" ? "" : `${classes} ink-${code}`;
    return <span class={classes}>{piece.slice(end + 1)}</span>;
  });
  return (
    <pre tabIndex={0}>
      {plain}
      {spans}
    </pre>
  );
}

export function Problems({ problems, where }: { problems: Problem[]; where?: string }) {
  return (
    <>
      {problems.map(({ severity, summary, body }) => (
        <details class={`problem ${severity}`} open={severity === "error"}>
          <summary>
            <strong>
              {severity === "error" ? "Error" : "Warning"}
              {where && ` in ${where}`}:
            </strong>{" "}
            {summary}
          </summary>
          <Terminal text={body} />
        </details>
      ))}
    </>
  );
}
