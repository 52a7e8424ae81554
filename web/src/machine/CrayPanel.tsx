import type { VNode } from "preact";
import type { LoadView } from "../wasm/play";

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** Each CPU's units and where its clock periods go, over the banks that they share. */
export function CrayPanel(props: {
  cpus: LoadView[];
  banks: number[];
  screenOf: (cpu: number) => VNode;
}): VNode {
  const busiest = Math.max(...props.banks);
  return (
    <div class="cray">
      <div class="cpus" data-count={props.cpus.length}>
        {props.cpus.map((load, number) => (
          <div class="cpu" key={number}>
            <span class="name">CPU {number}</span>
            <div class="units">
              {load.units.map(([unit, share]) => (
                <div key={unit} title={`${unit}: at work ${percent(share)} of the time`}>
                  <span>{unit}</span>
                  <i style={{ width: percent(share) }} />
                </div>
              ))}
            </div>
            <div class="causes" role="img" aria-label={`Where the clocks of CPU ${number} go`}>
              {load.causes.map(({ name, colour, share }) => (
                <i
                  key={name}
                  title={`${name}: ${percent(share)}`}
                  style={{ width: percent(share), background: colour }}
                />
              ))}
            </div>
            {props.screenOf(number)}
          </div>
        ))}
      </div>
      <p class="legend">
        Clocks go to
        {props.cpus[0]?.causes.map(({ name, colour }) => (
          <span key={name}>
            <i style={{ background: colour }} />
            {name}
          </span>
        ))}
      </p>
      <span class="name">
        {props.banks.length} banks of memory
        {busiest > 0 && `, the brightest busy ${percent(busiest)} of the time`}
      </span>
      <div class="banks" role="img" aria-label="Memory banks at work">
        {props.banks.map((share, bank) => (
          <i key={bank} style={{ "--glow": busiest > 0 ? share / busiest : 0 }} />
        ))}
      </div>
    </div>
  );
}
