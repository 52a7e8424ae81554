// What the laboratory's WebAssembly tells the page while a call runs. It imports these functions.

export interface Progress {
  stage: string;
  done: number;
  /** Zero if the stage has no parts to count. */
  total: number;
}

export interface Printed {
  text: string;
  isTyped: boolean;
}

/** Reports share the channel of the answers, so that none arrives after its call has ended. */
export interface Report {
  progress?: Progress;
  printed?: Printed;
}

export function progress(stage: string, done: number, total: number): void {
  postMessage({ progress: { stage, done, total } } satisfies Report);
}

export function print(text: string, isTyped: boolean): void {
  postMessage({ printed: { text, isTyped } } satisfies Report);
}
