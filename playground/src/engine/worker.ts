// Runs the engine away from the page's thread. The first message is the compiled module; the rest are requests.

import instantiate, { answer } from "../../generated/engine.js";

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const ready = instantiate({ module_or_path: module });
  self.onmessage = ({ data: request }: MessageEvent<string>) => {
    ready.then(() => self.postMessage(answer(request))).catch((trap) => self.reportError(trap));
  };
};
