import { useCallback, useEffect, useState } from "preact/hooks";
import type { Choice, ClaimView, FindingView, Model, StudyRequest } from "../wasm/laboratory";
import type { StudyApi } from "../workers/laboratory.worker";
import type { Laboratory } from "../workers/useLaboratory";
import type { Reading } from "./enquiry";

/** A study, with its finding on one claim. */
export interface Shown {
  request: StudyRequest;
  claims: ClaimView[];
  overview: string;
  models: Model[];
  choice: Choice;
  finding: FindingView;
}

/** The worker keeps a study's results, so another reading of it makes no search. */
export function useStudy(
  laboratory: Pick<Laboratory<StudyApi>, "start">,
  request: StudyRequest | undefined,
  reading: Reading,
): { shown?: Shown; retry: () => void } {
  const [shown, setShown] = useState<Shown>();
  const retry = useCallback(() => {
    if (!request) return;
    laboratory.start("Working out the findings", async (remote, show) => {
      const study = await remote.study(request);
      const claim = Math.max(
        study.claims.findIndex((it) => it.id === reading.id),
        0,
      );
      // A link may have answers that no reading gives.
      const questions = study.claims[claim]?.questions ?? [];
      const answers = questions.map((it, index) =>
        it.answers.find((answer) => answer === reading.answers[index]),
      );
      const choice = { claim, answers };
      const finding = await remote.finding(request, choice);
      show(() => setShown({ request, ...study, choice, finding }));
    });
  }, [laboratory, request, reading]);
  useEffect(retry, [retry]);
  return { shown: shown?.request === request ? shown : undefined, retry };
}
