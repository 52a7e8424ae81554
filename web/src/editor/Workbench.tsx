import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Checkbox, Form, TextField } from "../parts/fields";
import { Report } from "../parts/Report";
import { JobStatus, Notes, Problem } from "../parts/status";
import { TimelineView } from "../timeline/TimelineView";
import type { Model, Timeline } from "../wasm/laboratory";
import { useLaboratory } from "../workers/useLaboratory";
import { CodeEditor } from "./CodeEditor";
import { complaintsIn } from "./complaints";
import { Console } from "./Console";
import { Mistake } from "./Mistake";
import { fileNameOf, type Program } from "./program";
import { Settings } from "./Settings";
import { useRun } from "./useRun";

interface WorkbenchProps {
  program: Program;
  models: Model[];
  onChange: (part: Partial<Program>) => void;
}

/** One program: its source, and what comes of running it. */
export function Workbench({ program, models, onChange }: WorkbenchProps): VNode {
  const [laboratory, state] = useLaboratory();
  const { results, printed, start } = useRun(laboratory);
  const [selection, setSelection] = useState<{ timeline: Timeline; row: number }>();
  const { compiled, timeline, race, run } = results ?? {};
  const selected = selection && selection.timeline === timeline ? selection.row : undefined;

  const file = fileNameOf(results?.program ?? program);
  const messages = [state.error, run?.outcome, ...(compiled?.remarks ?? [])].join("\n");
  // An edit moves the marks with their lines, and only another run replaces them.
  const keys = results?.keys;
  const complaints = useMemo(
    () => (keys ? complaintsIn(messages, file) : []),
    [messages, file, keys],
  );
  const row = timeline?.rows[selected ?? -1];
  const isTraced = results?.program.text === program.text && (row?.file ?? file) === file;
  const runIt = (): void => {
    // A run that may never end is not waited for.
    if (state.progress) laboratory.end();
    start(program);
  };

  return (
    <>
      <Settings program={program} models={models} onChange={onChange} />
      <div class="workbench">
        <div class="stack">
          <CodeEditor
            text={program.text}
            language={program.language}
            complaints={complaints}
            tracedLine={isTraced ? row?.line : undefined}
            onChange={(text) => onChange({ text })}
            onRun={runIt}
          />
          <div class="row">
            <button type="button" class="primary" onClick={runIt}>
              {program.isMethod ? "Check and race" : "Run"}
            </button>
            <span class="faint keys">Ctrl+Enter runs. Escape and then Tab leaves the editor.</span>
          </div>
        </div>
        <div class="stack">
          <JobStatus state={state} onStop={() => laboratory.stop()} />
          <Notes notes={compiled?.remarks} />
          {program.isMethod ? (
            !race && (
              <p class="faint">
                Your method is first held against the right answers in several hundred positions. If
                it passes, it is built into Lachex, and timed beside ours under the name “yours”.
              </p>
            )
          ) : (
            <Console
              printed={printed}
              results={results}
              onKeys={(typed) => results && start(results.program, typed)}
            />
          )}
          {race?.verdict === "wrong" && <Mistake mistake={race} />}
          {race?.verdict === "right" && (
            <p role="status">It is right in every position. The race is below.</p>
          )}
        </div>
      </div>
      {race?.verdict === "right" && <Report html={race.report} />}
      {timeline && (
        <TimelineView
          timeline={timeline}
          selected={selected ?? firstOwnRow(timeline, file)}
          onSelect={(it) => setSelection({ timeline, row: it })}
          height={14}
        />
      )}
      <Problem text={results?.untraced} />
      {compiled && (
        <>
          <Form onSubmit={runIt}>
            <TextField
              label="Trace this routine or label"
              placeholder="From the start"
              isCode
              suggestions={compiled.routines}
              value={program.routine}
              onChange={(routine) => onChange({ routine })}
            />
            <TextField
              label="Instructions to skip"
              value={String(program.skip)}
              onChange={(it) => onChange({ skip: Math.min(Number(it.replace(/\D/g, "")), 1e9) })}
            />
            {models.some((it) => it.name === program.machine && it.isCray) && (
              <Checkbox
                label="Show the banks"
                value={program.banks}
                onChange={(banks) => onChange({ banks })}
              />
            )}
            <button type="submit">Trace again</button>
          </Form>
          <Listing text={compiled.listing} />
        </>
      )}
    </>
  );
}

/** Compiled code begins with the compiler's start-up, and it is the vectors that there are to see. */
function firstOwnRow({ rows }: Timeline, file: string): number {
  const own = rows.filter((row) => row.file === file);
  const first = own.find((row) => row.elements !== undefined) ?? own[0];
  return first ? rows.indexOf(first) : 0;
}

/** A compiled program's listing is long, so it is not laid out until it is asked for. */
function Listing({ text }: { text: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(it) => setOpen(it.currentTarget.open)}>
      <summary>Assembly listing</summary>
      <pre class="listing" tabIndex={0}>
        {isOpen && text}
      </pre>
    </details>
  );
}
