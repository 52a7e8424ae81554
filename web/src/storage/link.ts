// A link carries a piece of work after its `#`, which no server sees: `1.` for the version, and
// then JSON, deflated, in base64url.

import * as v from "valibot";

const PREFIX = "#1.";
/** The most that a link may unpack to. */
const MOST_BYTES = 1 << 20;

export async function linkTo(work: unknown): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_BYTES) throw new Error("This is too long for a link: download it instead.");
  const packed = json.stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(PREFIX + text, location.href).href;
}

export function isLink(hash: string): boolean {
  return /^#\d+\./.test(hash);
}

export async function readLink<Work>(
  hash: string,
  schema: v.GenericSchema<unknown, Work>,
): Promise<Work> {
  if (!hash.startsWith(PREFIX)) throw new Error("This link is from a later version of Ironmate.");
  try {
    const binary = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate-raw"));
    return v.parse(schema, JSON.parse(await textOf(unpacked)));
  } catch (cause) {
    throw new Error("This link is damaged, or was cut short. Nothing has changed.", { cause });
  }
}

async function textOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const reader = stream.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    size += next.value.length;
    if (size > MOST_BYTES) throw new Error("it unpacks to more than the limit");
  }
  return new Blob(chunks).text();
}
