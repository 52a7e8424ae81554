import type { VNode } from "preact";
import type { LampsView } from "../wasm/play";

/** Each Nova's front panel, over its screen. */
export function NovaPanels(props: { novas: LampsView[]; screenOf: (cpu: number) => VNode }): VNode {
  return (
    <div class="novas" data-count={props.novas.length}>
      {props.novas.map((nova, number) => (
        <div class="nova" key={number}>
          <div class="front" role="img" aria-label={`Front panel of Nova ${number}`}>
            <span class="name">Nova {number}</span>
            <Lamps name="Address" glows={nova.address} />
            <Lamps name="Data" glows={nova.data} />
          </div>
          {props.screenOf(number)}
        </div>
      ))}
    </div>
  );
}

function Lamps({ name, glows }: { name: string; glows: number[] }): VNode {
  return (
    <div class="lamps" title={name} data-name={name}>
      {glows.map((glow, bit) => (
        <i key={bit} style={{ "--glow": glow }} />
      ))}
    </div>
  );
}
