import { defineConfig } from "vite";

export default defineConfig({
  // The page works from any folder of any static server.
  base: "./",
  build: {
    // The first releases with light-dark(), which older targets would rewrite.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1", port: 4179, strictPort: true },
});
