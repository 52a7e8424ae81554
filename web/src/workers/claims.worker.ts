// Answers for the published study as the laboratory would, without loading the compiler.

import { expose } from "comlink";
import init, { models, published, type Findings } from "../wasm/claims";
import type { StudyApi } from "./laboratory.worker";

let findings: Findings;

expose({
  async load() {
    await init();
    findings = published();
  },
  study: () => ({ models: models(), claims: findings.claims(), overview: findings.overview() }),
  finding: (_request, choice) => findings.finding(choice),
} satisfies StudyApi);
