import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Form, Select, TextField, type Option } from "../parts/fields";
import { DownloadButton, OpenButton } from "../parts/files";
import { JobStatus, Problem } from "../parts/status";
import { machineOption } from "../parts/switches";
import type { ClaimView, Model, Searches, StudyRequest } from "../wasm/laboratory";
import { useLaboratory } from "../workers/useLaboratory";
import { claimsFile, figureLike, type Figure, type Reading } from "./enquiry";
import { Study } from "./Study";
import { useStudy } from "./useStudy";

const FILE = "my-claim.json";
const UNREAD: Reading = { id: "", answers: [] };
const PROCESSORS: Option[] = [
  ["", "Not stated"],
  ...["1", "2", "3", "4", "5", "6", "7", "8"].map((it): Option => [it, it]),
];
const SOURCES: Option[] = [
  ["published", "The published searches, at once"],
  ["fixed", "A few short searches, made here"],
  ["quick", "A whole study, made here in many minutes"],
];

function searchesOf(source: string, isCray: boolean): Searches {
  if (source === "published" || source === "quick") return { kind: source };
  return { kind: "fixed", millis: isCray ? 4000 : 180_000, positions: 4 };
}

/** A figure that the reader has found, judged by the same rule. */
export function OwnFigure(props: {
  claims: ClaimView[];
  models: Model[];
  figure?: Figure;
  onChange: (figure: Figure) => void;
}): VNode | null {
  const [laboratory, state] = useLaboratory();
  const [chosenSource, setSource] = useState<string>();
  const [request, setRequest] = useState<StudyRequest>();
  const [reading, setReading] = useState(UNREAD);
  const [problem, setProblem] = useState<string>();
  const { shown, retry } = useStudy(laboratory, request, reading);

  const rated = props.claims.filter((it) => it.engine && it.model && it.nodesASecond);
  const like = rated.find((it) => it.id === props.figure?.like) ?? rated[0];
  if (!like) return null;
  const figure = props.figure ?? figureLike(like);
  const change = (part: Partial<Figure>): void => props.onChange({ ...figure, ...part });
  const isCovered =
    figure.model === like.model && figure.processors === figureLike(like).processors;
  const source = chosenSource ?? (isCovered ? "published" : "fixed");
  const isCray = props.models.some((it) => it.name === like.model && it.isCray);
  const machines = props.models.filter((it) => it.isCray === isCray).map(machineOption);
  const text = claimsFile(
    figure,
    like,
    machines.find(([name]) => name === figure.model)?.[1] ?? figure.model,
  );

  const judge = (name: string, bytes: Uint8Array): void => {
    if (state.progress) laboratory.end();
    setProblem(undefined);
    setReading(UNREAD);
    setRequest({ file: { name, bytes: [...bytes] }, searches: searchesOf(source, isCray) });
  };
  const chooseLike = (id: string): void =>
    change(figureLike(rated.find((it) => it.id === id) ?? like));

  return (
    <section class="stack part" aria-label="A figure of your own">
      <h2>A figure of your own</h2>
      <p>
        Have you found a rate in a booklet or a paper? The published searches judge it at once if it
        is for a machine that they cover. For any other, the searches are made here.
      </p>
      <Form class="stack" onSubmit={() => judge(FILE, new TextEncoder().encode(text))}>
        <div class="row">
          <Select
            label="Program"
            value={like.id}
            options={rated.map((it) => [it.id, `${it.program}, as in ${it.id}`])}
            onChange={chooseLike}
          />
          <Select
            label="Machine"
            value={figure.model}
            options={machines}
            onChange={(model) => change({ model })}
          />
          <Select
            label="Processors"
            value={figure.processors}
            options={PROCESSORS}
            onChange={(processors) => change({ processors })}
          />
          <TextField label="Year" value={figure.year} onChange={(year) => change({ year })} />
        </div>
        <div class="row">
          <TextField label="Nodes" value={figure.nodes} onChange={(nodes) => change({ nodes })} />
          <TextField
            label="In so many seconds"
            value={figure.seconds}
            onChange={(seconds) => change({ seconds })}
          />
          <TextField
            label="Where you read it"
            isWide
            value={figure.source}
            onChange={(it) => change({ source: it })}
          />
        </div>
        <div class="row">
          <Select label="Judge it by" value={source} options={SOURCES} onChange={setSource} />
          <button type="submit" class="primary">
            Judge
          </button>
          <DownloadButton label="Download as a claims file" name={FILE} contents={text} />
          <OpenButton
            label="Judge a claims file…"
            onOpen={({ name, bytes }) => judge(name, bytes)}
            onProblem={setProblem}
          />
        </div>
      </Form>
      <Problem text={problem} />
      <JobStatus state={state} onStop={() => laboratory.stop()} onRetry={retry} />
      {shown && <Study shown={shown} onRead={setReading} />}
    </section>
  );
}
