import { useLayoutEffect, useState } from "preact/hooks";
import { ask } from "./client";
import type { Answer, Kind, Request } from "./protocol";

const SLOW_MILLISECONDS = 300;

interface Last<K extends Kind> {
  answer?: Answer<K>;
  failure?: string;
  /** Whether the next answer is taking long enough to show that. */
  isSlow?: boolean;
}

/** The engine's answer, asked for again whenever the request changes. While `isStale`, it is the previous one. */
export function useAnswer<K extends Kind>(kind: K, request: Request<K>): Last<K> & { isStale: boolean } {
  const key = JSON.stringify(request);
  const [last, setLast] = useState<Last<K> & { key?: string }>({});
  useLayoutEffect(() => {
    const interest = new AbortController();
    const timer = setTimeout(() => setLast((last) => ({ ...last, isSlow: true })), SLOW_MILLISECONDS);
    const settle = (outcome: Last<K>) => {
      clearTimeout(timer);
      if (!interest.signal.aborted) setLast({ key, ...outcome });
    };
    ask(kind, request, interest.signal).then(
      (answer) => settle({ answer }),
      (error: Error) => settle({ failure: error.message }),
    );
    return () => {
      clearTimeout(timer);
      interest.abort();
    };
  }, [kind, key]);
  return { ...last, isStale: last.key !== key };
}

/** Stands in for an answer that has not come. */
export function NoAnswer({ failure }: { failure?: string }) {
  return failure ? (
    <p class="banner bad" role="alert">
      {failure}
    </p>
  ) : (
    <p class="quiet">Starting the engine…</p>
  );
}
