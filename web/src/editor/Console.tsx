import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Form, TextField } from "../parts/fields";
import { DownloadButton } from "../parts/files";
import { Problem } from "../parts/status";
import type { Printed } from "../workers/reports";
import type { Keys, Results } from "./useRun";

/** A browser is slow to lay out more text than this, so only the end of it is shown. */
const MOST_SHOWN = 100_000;

const bytesOf = (base64: string): BlobPart =>
  Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));

/** What the guest has printed, a line to type at it, and how its run ended. */
export function Console(props: {
  printed: readonly Printed[];
  results?: Results;
  onKeys: (keys: Keys) => void;
}): VNode {
  const { printed, results } = props;
  const [line, setLine] = useState("");
  const paper = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => paper.current?.scrollTo(0, paper.current.scrollHeight), [printed]);

  const run = results?.run;
  const lines = results?.keys.lines ?? [];
  // The field stays through the next run, or it would lose the focus with each line.
  const takesKeys = run ? run.wantsKeys : lines.length > 0;
  const send = (): void => {
    if (!run) return;
    props.onKeys({ lines: [...lines, line], isEnded: false });
    setLine("");
  };
  return (
    <section class="stack" aria-label="Console">
      <pre class="console" ref={paper} tabIndex={0} role="log">
        {!results && <span class="hint">The machine's console. Press Run.</span>}
        {run && printed.length === 0 && <span class="hint">It has printed nothing.</span>}
        {printed.map(({ text, isTyped }, index) => (
          <span key={index} class={isTyped ? "typed" : undefined}>
            {text.length > MOST_SHOWN && "…"}
            {text.slice(-MOST_SHOWN)}
          </span>
        ))}
      </pre>
      {takesKeys && (
        <Form onSubmit={send}>
          <TextField label="Type a line" isWide isCode value={line} onChange={setLine} />
          <button type="submit">Send</button>
          <button type="button" onClick={() => props.onKeys({ lines, isEnded: true })}>
            End the input
          </button>
        </Form>
      )}
      {run &&
        (run.hasFailed ? (
          <Problem text={run.outcome} />
        ) : (
          <pre class="note" role="status">
            {run.outcome}
          </pre>
        ))}
      {run && run.registers.length > 0 && (
        <details>
          <summary>Registers at the end, in octal</summary>
          <pre class="listing">
            {run.registers.map(([name, word]) => `${name.padEnd(6)}${word}`).join("\n")}
          </pre>
        </details>
      )}
      {run?.files.map(({ name, text, base64 }) => (
        <details key={name} open>
          <summary>The file {name}</summary>
          <pre class="listing">{text?.slice(0, MOST_SHOWN) ?? "It is not text."}</pre>
          <DownloadButton
            label="Download the file"
            name={name}
            contents={text ?? bytesOf(base64 ?? "")}
          />
        </details>
      ))}
    </section>
  );
}
