import { useLayoutEffect, useState } from "preact/hooks";
import { ask } from "./client";
import type { Answer, Kind, Request } from "./protocol";

interface Asked<K extends Kind> {
  /** While `isStale`, the answer to an earlier request. */
  answer?: Answer<K>;
  failure?: string;
  isStale: boolean;
}

/** The engine's answer, asked for again whenever the request changes. */
export function useAnswer<K extends Kind>(kind: K, request: Request<K>): Asked<K> {
  const key = JSON.stringify(request);
  const [last, setLast] = useState<{ key?: string; answer?: Answer<K>; failure?: string }>({});
  useLayoutEffect(() => {
    const interest = new AbortController();
    const settle = (outcome: typeof last) => interest.signal.aborted || setLast({ key, ...outcome });
    ask(kind, request, interest.signal).then(
      (answer) => settle({ answer }),
      (error: Error) => settle({ failure: error.message }),
    );
    return () => interest.abort();
  }, [kind, key]);
  return { answer: last.answer, failure: last.failure, isStale: last.key !== key };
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
