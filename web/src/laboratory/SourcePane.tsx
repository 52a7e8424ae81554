import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { reveal } from "../parts/scroll";
import type { SourceFile, TimelineRow } from "../wasm/laboratory";

/** The source around the line that an instruction was compiled from. */
export function SourcePane({ file, row }: { file?: SourceFile; row?: TimelineRow }): VNode {
  const box = useRef<HTMLOListElement>(null);
  useLayoutEffect(
    () => reveal(box.current, box.current?.querySelector("[aria-current=true]")),
    [file, row],
  );
  // Of the compiler's own library, only the one line is at hand.
  const lines = file ? file.text.trimEnd().split("\n") : [row?.sourceText ?? ""];
  const first = file ? 1 : (row?.line ?? 1);
  return (
    <section class="source" aria-label="Source">
      <h2>{file?.path ?? row?.file ?? "Code that the compiler adds"}</h2>
      <ol ref={box} start={first} tabIndex={0}>
        {lines.map((text, index) => (
          <li key={index} aria-current={first + index === row?.line}>
            {text}
          </li>
        ))}
      </ol>
    </section>
  );
}
