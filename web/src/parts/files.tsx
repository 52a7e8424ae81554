import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { linkTo } from "../storage/link";
import { messageOf } from "../workers/connection";

const MOST_MIB = 16;

export interface OpenedFile {
  name: string;
  bytes: Uint8Array;
}

export function OpenButton(props: {
  label: string;
  onOpen: (file: OpenedFile) => void;
  onProblem: (problem: string) => void;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  const read = async (file: File): Promise<OpenedFile> => {
    if (file.size > MOST_MIB << 20)
      throw new Error(`it is larger than the limit of ${MOST_MIB} MiB`);
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (!file) return;
          read(file)
            .then(props.onOpen, (error: unknown) =>
              props.onProblem(`${file.name}: ${messageOf(error)}`),
            )
            // So that the same file can be opened again once it has been mended.
            .finally(() => (currentTarget.value = ""));
        }}
      />
    </>
  );
}

export function DownloadButton(props: { label: string; name: string; contents: BlobPart }): VNode {
  const download = (): void => {
    const href = URL.createObjectURL(new Blob([props.contents]));
    Object.assign(document.createElement("a"), { href, download: props.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return (
    <button type="button" onClick={download}>
      {props.label}
    </button>
  );
}

/** Shows a link to `work`, ready to be copied, for as long as that is unchanged. */
export function LinkButton({ work }: { work: object }): VNode {
  const [made, setMade] = useState<{ work: object; text: string }>();
  const make = (): void => {
    const show = (text: string): void => setMade({ work, text });
    linkTo(work).then(show, (error: unknown) => show(messageOf(error)));
  };
  return (
    <>
      <button type="button" onClick={make}>
        Make a link
      </button>
      {made?.work === work && <LinkField text={made.text} />}
    </>
  );
}

function LinkField({ text }: { text: string }): VNode {
  return (
    <input
      class="code link"
      aria-label="Link to copy"
      readOnly
      value={text}
      ref={selectAll}
      onFocus={(it) => it.currentTarget.select()}
    />
  );
}

function selectAll(input: HTMLInputElement | null): void {
  queueMicrotask(() => input?.select());
}
