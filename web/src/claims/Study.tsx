import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Choices, type Option } from "../parts/fields";
import { Report } from "../parts/Report";
import { reveal } from "../parts/scroll";
import type { Verdict } from "../wasm/laboratory";
import type { Reading } from "./enquiry";
import { Repetition } from "./Repetition";
import type { Shown } from "./useStudy";

function Badge({ verdict, isBrief }: { verdict: Verdict; isBrief?: boolean }): VNode {
  return (
    <span class="badge" data-verdict={verdict.word}>
      {isBrief && verdict.word === "depends" ? verdict.word : verdict.phrase}
    </span>
  );
}

/** The claims of a study, and the finding on one of them under the reader's reading. */
export function Study(props: {
  shown: Shown;
  onRead: (reading: Reading) => void;
  /** What goes under the statement. */
  children?: ComponentChildren;
}): VNode | null {
  const { request, claims, choice, finding } = props.shown;
  const claim = claims[choice.claim];
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => reveal(list.current, list.current?.children[choice.claim]), [choice.claim]);
  if (!claim) return null;
  const answers = choice.answers.map((it) => it ?? "");
  return (
    <div class={claims.length > 1 ? "study" : undefined}>
      {claims.length > 1 && (
        <div class="claims" role="group" aria-label="Claims" ref={list}>
          {claims.map(({ id, program, year, documented, verdict }) => (
            <button
              key={id}
              type="button"
              aria-pressed={id === claim.id}
              onClick={() => props.onRead({ id, answers: [] })}
            >
              <span>
                <strong>{id}</strong> {program}, {year}
              </span>
              <Badge verdict={verdict} isBrief />
              <span class="faint">{documented ?? "No figure survives"}</span>
            </button>
          ))}
        </div>
      )}
      <article class="finding stack" aria-label={`The finding on ${claim.id}`}>
        <h2>
          {claim.id}: {claim.program} on the {claim.machine}, {claim.year}
        </h2>
        {claim.questions.map((question, index) => (
          <Choices
            key={claim.id + question.subject}
            label={question.subject}
            value={answers[index] ?? ""}
            options={[["", "Left open"], ...question.answers.map((it): Option => [it, it])]}
            onChange={(answer) =>
              props.onRead({ id: claim.id, answers: answers.with(index, answer) })
            }
          />
        ))}
        <blockquote role="status">
          <Badge verdict={finding.verdict} />
          <p>{finding.statement}</p>
        </blockquote>
        <div class="row">{props.children}</div>
        {finding.run && request.searches.kind === "published" && (
          <Repetition
            key={finding.run.command}
            request={request}
            choice={choice}
            run={finding.run}
          />
        )}
        <Report html={finding.evidence} />
      </article>
    </div>
  );
}
