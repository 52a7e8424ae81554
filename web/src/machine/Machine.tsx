import type { VNode } from "preact";
import type { Screen, Sight } from "../wasm/play";
import { CrayPanel } from "./CrayPanel";
import { NovaPanels } from "./NovaPanels";

/** A search lags once it is this far below the speed that was asked for. */
const LAGGING = 0.9;

interface MachineProps {
  sight: Sight;
  /** The multiples of period speed that were asked for and measured. */
  speed: number;
  pace?: number;
}

/** An engine's machine and its search, as read from the simulator. */
export function Machine({ sight, speed, pace }: MachineProps): VNode {
  const { panel, screens, answer } = sight;
  return (
    <section class="machine" data-thinking={sight.isThinking} aria-label={sight.title}>
      <header>
        <h2>{sight.title}</h2>
        <span class="state">{sight.isThinking ? "Searching" : "At rest"}</span>
      </header>
      <p class="plate">{sight.machine}</p>
      {panel.family === "nova" ? (
        <NovaPanels novas={panel.novas} screenOf={(cpu) => <Terminal screen={screens[cpu]} />} />
      ) : (
        <CrayPanel {...panel} screenOf={(cpu) => <Terminal screen={screens[cpu]} />} />
      )}
      <div class="readout">
        <p
          data-move={answer?.uci}
          data-nodes={answer?.nodes}
          data-simulated-ns={answer?.simulatedNs}
        >
          {sight.time ? [sight.summary, sight.time].filter(Boolean).join(", ") : "No search yet."}
        </p>
        <p class="line">{sight.line.join(" ")}</p>
        <p class="pace" data-pace={pace}>
          {pace !== undefined && describePace(pace, speed)}
        </p>
      </div>
    </section>
  );
}

function describePace(pace: number, speed: number): string {
  const multiple = Number(pace.toPrecision(2));
  const words = multiple === 1 ? "period speed" : `${multiple} times period speed`;
  return pace < LAGGING * (speed || 1)
    ? `This browser manages only ${words}. The engine's clock keeps simulated time.`
    : `This browser runs it at ${words}.`;
}

/** The line that one processor is searching, and the routine that it is in. */
function Terminal({ screen }: { screen?: Screen }): VNode {
  return (
    <div class="terminal">
      <span>{screen?.line.join(" ")}</span>
      <span class="routine">{screen?.routine}</span>
    </div>
  );
}
