// A static host like any other: it serves the built site from a folder, compressed.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const DIST = join(import.meta.dirname, "../../dist");
const FOLDER = "/some/folder/";
const TYPES: Record<string, string | undefined> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
};

export interface Site {
  url: string;
  /** Each file that has been asked for, with its compressed size. */
  served: Map<string, number>;
  close: () => void;
}

export async function serve(): Promise<Site> {
  const [served, packed] = [new Map<string, number>(), new Map<string, Buffer>()];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const file = pathname.slice(FOLDER.length) || "index.html";
    try {
      if (!pathname.startsWith(FOLDER)) throw new Error("it is outside the site's folder");
      const body = packed.get(file) ?? gzipSync(readFileSync(join(DIST, file)));
      packed.set(file, body);
      served.set(file, body.length);
      response.writeHead(200, { "content-type": TYPES[extname(file)], "content-encoding": "gzip" });
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${FOLDER}`, served, close: () => server.close() };
}
