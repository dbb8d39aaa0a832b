// The text editor. The store owns the text. The editor keeps one undo history, for typing and for changes from menus.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./parts.tsx";

/** Lines and columns count from 1. With no column, the whole line is marked. */
export interface Mark {
  line: number;
  column?: number;
  message: string;
  severity: "error" | "warning";
}

interface EditorProps {
  /** Each text has its own history, which lasts while the page is open. */
  id: string;
  label: string;
  text: string;
  language: StreamParser<unknown>;
  marks: Mark[];
  onEdit: (text: string) => void;
  extension?: Extension;
}

const states = new Map<string, EditorState>();

/** The one change that turns the editor's text into `wanted`, and touches as little as it can. */
function difference({ doc }: EditorState, wanted: string): { from: number; to: number; insert: string } {
  const text = doc.toString();
  const shorter = Math.min(text.length, wanted.length);
  let [start, end] = [0, 0];
  while (start < shorter && text[start] === wanted[start]) {
    start++;
  }
  while (start + end < shorter && text.at(-1 - end) === wanted.at(-1 - end)) {
    end++;
  }
  return { from: start, to: text.length - end, insert: wanted.slice(start, wanted.length - end) };
}

function diagnostic(doc: Text, { line, column, message, severity }: Mark): Diagnostic {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const start = column ? [...text].slice(0, column - 1).join("").length : text.search(/\S|$/);
  const word = column && /^("[^"]*"|'[^']*'|\w+|.)/.exec(text.slice(start))?.[0];
  return { from: from + start, to: word ? from + start + word.length : to, message, severity };
}

export function Editor(props: EditorProps): JSX.Element {
  const [holder, view, latest] = [useRef<HTMLDivElement>(null), useRef<EditorView>(null), useRef(props)];
  const { id, label, language, marks, extension = [] } = props;
  const text = props.text.replace(/\r\n?/g, "\n");
  latest.current = props;

  useLayoutEffect(() => {
    const extensions = [
      history(),
      extension,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      lineNumbers(),
      StreamLanguage.define(language),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    ];
    const editor = new EditorView({
      state: states.get(id) ?? EditorState.create({ doc: text, extensions }),
      parent: holder.current ?? undefined,
      dispatchTransactions: (transactions): void => {
        editor.update(transactions);
        if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) {
          latest.current.onEdit(editor.state.doc.toString());
        }
      },
    });
    view.current = editor;
    return (): void => {
      states.set(id, editor.state);
      editor.destroy();
    };
  }, [id]);

  // A menu, a button or another tab has changed the text. That is one step in the history, like any typing.
  useLayoutEffect(() => {
    if (view.current && view.current.state.doc.toString() !== text) {
      const annotations = [isolateHistory.of("full"), Transaction.remote.of(true)];
      view.current.dispatch({ changes: difference(view.current.state, text), annotations });
    }
  }, [id, text]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    const diagnostics = state ? marks.map((mark) => diagnostic(state.doc, mark)) : [];
    state && view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [id, JSON.stringify(marks)]);

  return (
    <div class="editor">
      <div class="editor-bar">
        <strong>{label}</strong>
        <Button onClick={() => view.current && undo(view.current)}>Undo</Button>
        <Button onClick={() => view.current && redo(view.current)}>Redo</Button>
      </div>
      <div ref={holder} />
    </div>
  );
}
