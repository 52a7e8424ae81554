import type { VNode } from "preact";
import { LinkButton } from "../parts/files";
import { Heading } from "../parts/page";
import { Report } from "../parts/Report";
import { JobStatus, Problem } from "../parts/status";
import { useWork } from "../storage/useWork";
import type { StudyRequest } from "../wasm/laboratory";
import { usePublished } from "../workers/useLaboratory";
import { FIRST_ENQUIRY, EnquirySchema } from "./enquiry";
import { OwnFigure } from "./OwnFigure";
import { Study } from "./Study";
import { useStudy } from "./useStudy";

const PUBLISHED: StudyRequest = { file: undefined, searches: { kind: "published" } };

export function ClaimsPage(): VNode {
  const desk = useWork("enquiry", EnquirySchema, FIRST_ENQUIRY);
  const { reading, figure } = desk.work;
  const [laboratory, state] = usePublished();
  const study = useStudy(laboratory, PUBLISHED, reading);

  return (
    <>
      <Heading title="The documented figures, tested">
        Each published node rate is held against our reconstruction, on a model of the machine that
        it was made for. No source says what a node was, so choose a reading and see what follows.
      </Heading>
      <Problem text={desk.problem} />
      {!study.shown && (
        <JobStatus state={state} onStop={() => laboratory.stop()} onRetry={study.retry} />
      )}
      {study.shown && (
        <>
          <Problem text={state.error} />
          <Study shown={study.shown} onRead={(it) => desk.edit({ reading: it })}>
            <LinkButton work={desk.work} />
          </Study>
          <OwnFigure
            claims={study.shown.claims}
            models={study.shown.models}
            figure={figure}
            onChange={(it) => desk.edit({ figure: it })}
          />
          <section class="part" aria-label="The findings together">
            <h2>The findings together</h2>
            <Report html={study.shown.overview} />
          </section>
        </>
      )}
    </>
  );
}
