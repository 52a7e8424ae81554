import { render, type ComponentChildren, type VNode } from "preact";
import "../styles/site.css";

const PAGES = {
  "index.html": "Play",
  "games.html": "Period games",
  "laboratory.html": "Vector laboratory",
  "editor.html": "Editor",
  "claims.html": "Claims",
};

/** Puts a page in the site's frame. */
export function showPage(page: keyof typeof PAGES, content: VNode): void {
  render(
    <>
      <header class="masthead">
        <a class="wordmark" href="index.html">
          Ironmate
        </a>
        <nav aria-label="Site">
          {Object.entries(PAGES).map(([href, title]) => (
            <a key={href} href={href} aria-current={href === page ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main>{content}</main>
      <footer>
        <p>
          The engines are reconstructions from published descriptions, with none of the original
          code. They run as machine code on cycle-approximate simulators, in this browser. Nothing
          is sent anywhere.
        </p>
        <p>
          Ironmate is under the MIT or the Apache 2.0 licence. Games and documented figures are as
          recorded on the Chess Programming Wiki. The pieces are by Colin M. L. Burnett, from
          Wikimedia Commons (BSD, or CC BY-SA 3.0). <a href="licences.txt">Other licences</a>.
        </p>
      </footer>
    </>,
    document.body,
  );
}

/** A page's title, and a line on what it is for. */
export function Heading(props: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="heading">
      <h1>{props.title}</h1>
      <p>{props.children}</p>
    </div>
  );
}
