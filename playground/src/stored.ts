import { useLayoutEffect, useState } from "preact/hooks";

const FORMAT = 1;

/** State that outlives a reload. Where the browser refuses storage, it is ordinary state. */
export function useStored<T>(storage: "localStorage" | "sessionStorage", name: string, initial: T) {
  const key = `simulate/${FORMAT}/${name}`;
  const read = () => {
    try {
      return (JSON.parse(window[storage].getItem(key) ?? "null") as T | null) ?? initial;
    } catch {
      return initial;
    }
  };
  const [value, setValue] = useState<T>(read);
  useLayoutEffect(() => {
    const followOtherTab = (event: StorageEvent) => event.key === key && setValue(read());
    addEventListener("storage", followOtherTab);
    return () => removeEventListener("storage", followOtherTab);
  }, [key]);
  useLayoutEffect(() => {
    try {
      window[storage].setItem(key, JSON.stringify(value));
    } catch (refusal) {
      console.warn(`${name} will not outlive a reload`, refusal);
    }
  }, [key, value]);
  return [value, setValue] as const;
}
