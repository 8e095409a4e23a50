import { useRef, useState } from "preact/hooks";
import { pack } from "./link";

export function Share({ view, draft }: { view: string; draft: object }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [{ link, message }, setOutcome] = useState({ link: "", message: "" });

  const share = async () => {
    try {
      const link = new URL(`#${view}/${await pack(draft)}`, location.href).href;
      setOutcome({ link, message: (await copy(link)) ? "The link is on your clipboard." : "Copy this link." });
    } catch (error) {
      setOutcome({ link: "", message: (error as Error).message });
    }
    dialog.current?.showModal();
  };

  return (
    <>
      <button onClick={() => void share()}>Share</button>
      <dialog ref={dialog} aria-label="Share">
        <p>{message} </p>
        <input
          aria-label="Link"
          readOnly
          hidden={!link}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <p class="quiet">Your text is inside the link itself, and is stored nowhere else.</p>
        <button onClick={() => dialog.current?.close()}>Close</button>
      </dialog>
    </>
  );
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
