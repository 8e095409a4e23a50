import { Editor, type EditorProps } from "./editor";

/** An editor under its label. */
export function Pane({ remark, ...editor }: EditorProps & { remark: string }) {
  return (
    <div class="pane">
      <h2>
        {editor.label} <span class="quiet">{remark}</span>
      </h2>
      <Editor {...editor} />
    </div>
  );
}
