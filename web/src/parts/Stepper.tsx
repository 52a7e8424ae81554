import type { ComponentChildren, VNode } from "preact";

/** Buttons that move through a game or a run, whose places are numbered from 0 to `last`. */
export function Stepper(props: {
  noun: string;
  at: number;
  last: number;
  onGo: (at: number) => void;
  children?: ComponentChildren;
}): VNode {
  const { noun, at, last, onGo } = props;
  const button = (to: number, sign: string, name: string): VNode => (
    // A disabled button would lose the focus at each end.
    <button
      type="button"
      class="step"
      aria-label={name}
      title={name}
      aria-disabled={to === at}
      onClick={() => to !== at && onGo(to)}
    >
      {sign}
    </button>
  );
  const [previous, next] = [Math.max(at - 1, 0), Math.min(at + 1, last)];
  const byKey: Record<string, number | undefined> = { ArrowLeft: previous, ArrowRight: next };
  return (
    <div
      class="row stepper"
      onKeyDown={({ key, target }) => {
        const to = target instanceof HTMLButtonElement ? byKey[key] : undefined;
        if (to !== undefined && to !== at) onGo(to);
      }}
    >
      {button(0, "«", `First ${noun}`)}
      {button(previous, "‹", `Previous ${noun}`)}
      {button(next, "›", `Next ${noun}`)}
      {button(last, "»", `Last ${noun}`)}
      {props.children}
    </div>
  );
}
