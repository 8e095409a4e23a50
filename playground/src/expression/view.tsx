import { useState } from "preact/hooks";
import { Pane } from "../editor/pane";
import { stretchOf } from "../editor/stretch";
import type { Scoped, Step } from "../engine/protocol";
import { NoAnswer, useAnswer } from "../engine/use-answer";
import { ExamplePicker } from "../examples";
import { Problems, Terminal } from "../output";
import { examples } from "./examples";
import { inOrder, Stepper } from "./steps";

interface Props {
  draft: Scoped<string>;
  onChange: (draft: Scoped<string>) => void;
}

export function ExpressionView({ draft, onChange }: Props) {
  const { answer, failure, isStale, isSlow } = useAnswer("explain", draft);
  const [chosen, setChosen] = useState<Step>();
  const current = answer?.root && chosen && inOrder(answer.root).includes(chosen) ? chosen : undefined;
  const editing = (part: keyof Scoped<string>) => ({
    value: draft[part],
    onChange: (text: string) => onChange({ ...draft, [part]: text }),
    problems: isStale ? undefined : (answer?.problems[part] ?? []),
  });

  return (
    <main class="split">
      <section class="inputs" aria-label="Input">
        <div class="toolbar">
          <ExamplePicker examples={examples} current={draft} onPick={onChange} />
        </div>
        <Pane
          label="Expression"
          remark="evaluated as you type"
          highlights={current && !isStale ? [stretchOf(current.range, draft.expression)] : []}
          {...editing("expression")}
        />
        {/* The position of an error in a binding counts from that binding, so it is not marked. */}
        <Pane
          label="Names"
          remark="values to use in it"
          hint="id = unknown(string)"
          {...editing("bindings")}
          problems={undefined}
        />
        <Pane
          label="Module"
          remark="planned from nothing"
          hint="Variables, locals and resources"
          {...editing("module")}
        />
      </section>
      <section class={isSlow ? "result slow" : "result"} aria-label="Result" aria-busy={isStale}>
        {!answer && <NoAnswer failure={failure} />}
        {answer && (
          <>
            <div class="value" role="status">
              {answer.value !== null && <Terminal text={answer.value} />}
            </div>
            <Problems problems={answer.problems.module} where="Module" />
            <Problems problems={answer.problems.bindings} where="Names" />
            <Problems problems={answer.problems.expression} />
            {answer.root && <Stepper root={answer.root} current={current} onMove={setChosen} />}
          </>
        )}
      </section>
    </main>
  );
}
