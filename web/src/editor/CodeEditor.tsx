import { indentWithTab } from "@codemirror/commands";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Compartment, Prec, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Complaint } from "./complaints";
import { highlighting } from "./highlighting";
import type { Language } from "./program";

interface EditorProps {
  /** Only the first is read. Another program needs another editor, with its own history. */
  text: string;
  language: Language;
  complaints: readonly Complaint[];
  /** The line of the instruction that is selected in the timeline. */
  tracedLine?: number;
  onChange: (text: string) => void;
  onRun: () => void;
}

const [languageSlot, tracedSlot] = [new Compartment(), new Compartment()];
const TRACED = Decoration.line({ class: "traced" });

function diagnosticOf(doc: Text, { line, message, isWarning }: Complaint): Diagnostic {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const indent = text.length - text.trimStart().length;
  return { from: from + indent, to, message, severity: isWarning ? "warning" : "error" };
}

/** Scrolls the editor, and not the page, until a place in its text is in view. */
function revealPlace(view: EditorView, place: number): void {
  const [{ top, bottom }, box] = [view.lineBlockAt(place), view.scrollDOM];
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) {
    box.scrollTop = top - box.clientHeight / 3;
  }
}

export function CodeEditor(props: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const run = (): boolean => {
      latest.current.onRun();
      return true;
    };
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: latest.current.text,
      extensions: [
        Prec.high(keymap.of([{ key: "Mod-Enter", run }, indentWithTab])),
        basicSetup,
        lintGutter(),
        languageSlot.of([]),
        tracedSlot.of([]),
        EditorView.contentAttributes.of({ "aria-label": "Source code" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(
    () =>
      editor.current?.dispatch({ effects: languageSlot.reconfigure(highlighting(props.language)) }),
    [props.language],
  );

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const diagnostics = props.complaints.map((it) => diagnosticOf(view.state.doc, it));
    view.dispatch(setDiagnostics(view.state, diagnostics));
    if (diagnostics[0]) revealPlace(view, diagnostics[0].from);
  }, [props.complaints]);

  useEffect(() => {
    const [view, line] = [editor.current, props.tracedLine];
    if (!view) return;
    const { doc } = view.state;
    const places = line && line <= doc.lines ? [doc.line(line).from] : [];
    const decorations = Decoration.set(places.map((place) => TRACED.range(place)));
    view.dispatch({ effects: tracedSlot.reconfigure(EditorView.decorations.of(decorations)) });
    places.forEach((place) => revealPlace(view, place));
  }, [props.tracedLine]);

  return <div class="code-editor" ref={host} />;
}
