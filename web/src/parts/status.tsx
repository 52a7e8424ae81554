import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Progress } from "../workers/reports";
import type { JobState } from "../workers/useLaboratory";

/** An error, in the words and the layout that the command line gives it. */
export function Problem({ text }: { text?: string }): VNode | null {
  return text ? (
    <pre class="problem" role="alert">
      {text}
    </pre>
  ) : null;
}

export function Notes({ notes }: { notes?: readonly string[] }): VNode | null {
  return notes?.length ? <pre class="note">{notes.join("\n")}</pre> : null;
}

export function Waiting({ progress, onStop }: { progress: Progress; onStop?: () => void }): VNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((last) => last + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const { stage, done, total } = progress;
  return (
    <div class="waiting">
      <span role="status">{stage}…</span>
      {done > 0 ? (
        <progress aria-label={stage} value={done} max={total} />
      ) : (
        <progress aria-label={stage} />
      )}
      <span class="faint">{seconds > 0 && `${seconds} s`}</span>
      {onStop && (
        <button type="button" onClick={onStop}>
          Stop
        </button>
      )}
    </div>
  );
}

/** A job's progress with a way to stop it, or else what went wrong. */
export function JobStatus(props: {
  state: JobState;
  onStop: () => void;
  onRetry?: () => void;
}): VNode | null {
  const { progress, error, wasStopped } = props.state;
  if (progress) return <Waiting progress={progress} onStop={props.onStop} />;
  if (!wasStopped) return <Problem text={error} />;
  return (
    <div class="waiting">
      <span role="status">Stopped.</span>
      {props.onRetry && (
        <button type="button" onClick={props.onRetry}>
          Start again
        </button>
      )}
    </div>
  );
}
