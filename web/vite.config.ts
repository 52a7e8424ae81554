import { defineConfig, type HtmlTagDescriptor, type Plugin } from "vite";

const PAGES = ["index", "games", "laboratory", "editor", "claims"];

/** Nothing may come from another host. The board and the editor write styles of their own. */
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const SHARED_TAGS: HtmlTagDescriptor[] = [
  { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } },
  {
    tag: "meta",
    attrs: { name: "viewport", content: "width=device-width, initial-scale=1" },
    injectTo: "head",
  },
  { tag: "link", attrs: { rel: "icon", href: "./icon.svg" }, injectTo: "head" },
  {
    tag: "noscript",
    children: "Ironmate runs its simulators in your browser, and needs JavaScript.",
    injectTo: "body",
  },
];

const sharedTags: Plugin = { name: "shared-tags", transformIndexHtml: () => SHARED_TAGS };

export default defineConfig({
  // Every address is relative, so that the site works from any folder.
  base: "./",
  plugins: [sharedTags],
  worker: { format: "es" },
  // The reports' styles and the generators to start from are the command line's.
  server: { fs: { allow: [".."] } },
  build: {
    license: { fileName: "licences.txt" },
    rolldownOptions: { input: PAGES.map((page) => `${page}.html`) },
  },
});
