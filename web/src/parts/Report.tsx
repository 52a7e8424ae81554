import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import pageStyles from "../../../workbench/src/report/page.css?inline";
import siteStyles from "../styles/report.css?inline";

const STYLES = new CSSStyleSheet();
STYLES.replaceSync(pageStyles + siteStyles);

/**
 * Part of a page that the command line writes, with that page's styles. It is the only markup that
 * the site takes from a worker, and `workbench` has escaped all the text in it.
 */
export function Report({ html }: { html: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [STYLES];
    root.innerHTML = html;
  }, [html]);
  return <div class="report" ref={host} />;
}
