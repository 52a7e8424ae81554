import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { Select, type Option } from "../parts/fields";
import { DownloadButton, LinkButton, OpenButton, type OpenedFile } from "../parts/files";
import { Heading } from "../parts/page";
import { SavedWork } from "../parts/SavedWork";
import { JobStatus, Problem } from "../parts/status";
import { useWork } from "../storage/useWork";
import type { Model } from "../wasm/laboratory";
import { messageOf } from "../workers/connection";
import { useLaboratory } from "../workers/useLaboratory";
import { EXAMPLES, FIRST_EXAMPLE, programIn } from "./examples";
import { ProgramSchema, fileNameOf, titleOf, type Language, type Program } from "./program";
import { Workbench } from "./Workbench";

export function EditorPage(): VNode {
  const desk = useWork("program", ProgramSchema, FIRST_EXAMPLE);
  const program = desk.work;
  // The page's own jobs have a worker that no program can keep busy.
  const [clerk, clerkState] = useLaboratory();
  const [models, setModels] = useState<Model[]>([]);
  const [problem, setProblem] = useState<string>();
  const listMachines = useCallback(() => {
    clerk.start("Listing the machines", async (remote) =>
      setModels((await remote.catalogue()).models),
    );
  }, [clerk]);
  useEffect(listMachines, [listMachines]);

  const open = (next: Program, key?: string): void => {
    setProblem(undefined);
    desk.open(next, key);
  };
  const read = ({ name, bytes }: OpenedFile): void => {
    clerk.start(`Reading ${name}`, (remote) =>
      remote.readSource(name, bytes).then(
        ({ extension, text }) => open(programIn(extension as Language, text)),
        (error: unknown) => setProblem(messageOf(error)),
      ),
    );
  };
  const examples = Object.keys(EXAMPLES).map((title): Option => [title, title]);

  return (
    <>
      <Heading title="Editor">
        Write for a Cray or a Nova, run it, and see where each clock period goes. Or race a move
        generator of your own against ours.
      </Heading>
      <div class="row">
        <Select
          label="Start from an example"
          value=""
          options={[["", "Choose…"], ...examples]}
          onChange={(title) => open(EXAMPLES[title] ?? FIRST_EXAMPLE)}
        />
        <OpenButton label="Open a file…" onOpen={read} onProblem={setProblem} />
        <DownloadButton label="Download" name={fileNameOf(program)} contents={program.text} />
        <LinkButton work={program} />
      </div>
      <Problem text={desk.problem ?? problem} />
      <JobStatus state={clerkState} onStop={() => clerk.stop()} onRetry={listMachines} />
      <Workbench key={desk.opened} program={program} models={models} onChange={desk.edit} />
      <SavedWork label="Saved programs" shelf={desk.shelf} titleOf={titleOf} onOpen={open} />
    </>
  );
}
