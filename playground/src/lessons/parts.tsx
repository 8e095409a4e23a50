// The pieces that pages, exercises and questions are made of.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { hcl } from "../editor/language";
import type { Fault, Part, Trace } from "../engine/protocol";
import { ShownValue, StepTree } from "../expression/steps";
import { pack } from "../link";

/** Plain text, but for code in backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((piece, position) => (position % 2 ? <code>{piece}</code> : piece))}</>;
}

function coloured(code: string): ComponentChild[] {
  const pieces: ComponentChild[] = [];
  const add = (text: string, classes: string) => pieces.push(<span class={classes}>{text}</span>);
  highlightCode(code, hcl.parser.parse(code), classHighlighter, add, () => pieces.push("\n"));
  return pieces;
}

export function Listing({ label, code }: { label: string; code: string | string[] }) {
  return (
    <figure>
      {label && <figcaption class="quiet">{label}</figcaption>}
      <pre>{typeof code === "string" ? coloured(code) : code.join("\n")}</pre>
    </figure>
  );
}

export function Faults({ faults }: { faults: Fault[] }) {
  return (
    <>
      {faults.map(({ summary, detail }) => (
        <p class="ink-31">
          <strong>{summary}.</strong> {detail}
        </p>
      ))}
    </>
  );
}

export function OpenExpression({
  expression,
  bindings,
  label,
}: {
  expression: string;
  bindings: string;
  label: string;
}) {
  const open = async () => (location.hash = `#expression/${await pack({ expression, bindings, module: "" })}`);
  return (
    <button type="button" onClick={() => void open()}>
      {label}
    </button>
  );
}

function Evaluated({ expression, trace: { root, errors } }: { expression: string; trace: Trace }) {
  return (
    <div>
      <pre>{coloured(expression)}</pre>
      {root?.value && <ShownValue value={root.value} />}
      <Faults faults={errors} />
    </div>
  );
}

export function Parts({ parts, bindings = "" }: { parts: Part[]; bindings?: string }) {
  const show = (part: Part) => {
    switch (part.kind) {
      case "text":
        return (
          <p>
            <Prose text={part.text} />
          </p>
        );
      case "code":
        return <Listing label={part.label} code={part.code} />;
      case "outcome":
        return <Listing label="The plan" code={part.lines} />;
      case "example": {
        const { expression, trace, shows_steps } = part;
        return (
          <div class="example">
            {shows_steps && trace.root ? (
              <StepTree root={trace.root} />
            ) : (
              <Evaluated expression={expression} trace={trace} />
            )}
            <OpenExpression expression={expression} bindings={bindings} label="Try it" />
          </div>
        );
      }
    }
  };
  return <>{parts.map(show)}</>;
}
