<script module lang="ts">
  /** What each editor with a `memory` held when it was last closed. */
  const closed: Record<string, { revision?: number; json: unknown; scroll: StateEffect<unknown> } | undefined> = {};
</script>

<script lang="ts">
  import { defaultKeymap, history, historyField, historyKeymap, isolateHistory } from '@codemirror/commands';
  import { bracketMatching } from '@codemirror/language';
  import { setDiagnostics } from '@codemirror/lint';
  import { Annotation, EditorState, type Extension, type StateEffect } from '@codemirror/state';
  import { EditorView, keymap } from '@codemirror/view';
  import { untrack } from 'svelte';
  import type { Problem } from '../api/types';
  import { diagnostic, offsetOf } from './assist';
  import { look } from './look';

  interface Props {
    label: string;
    text: string;
    /** A name under which its place and its undo history outlive it. Read once. */
    memory?: string;
    /** When this changes, the text has come from elsewhere, and nothing before can be undone. */
    revision?: number;
    problems: Problem[];
    /** Read once. */
    extensions: Extension;
    onedit: (text: string) => void;
  }
  let { label, text, memory, revision, problems, extensions, onedit }: Props = $props();

  const fromOutside = Annotation.define<true>();
  let view = $state.raw<EditorView>();
  /** The revision to which the undo history belongs. */
  let held = $state<number>();

  const config = () => ({
    extensions: [
      extensions,
      look,
      history(),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onedit(state.doc.toString());
      }),
    ],
  });

  function create(parent: HTMLElement) {
    const [key, last, fields] = [memory, memory ? closed[memory] : undefined, { history: historyField }];
    const state = last
      ? EditorState.fromJSON(last.json, config(), fields)
      : EditorState.create({ doc: text, ...config() });
    const made = new EditorView({ parent, state, scrollTo: last?.scroll });
    [view, held] = [made, last ? last.revision : revision];
    // By the time that it closes, it has left the page and has no place to tell.
    let scroll = last?.scroll ?? made.scrollSnapshot();
    made.scrollDOM.addEventListener('scroll', () => made.inView && (scroll = made.scrollSnapshot()));
    return () => {
      if (key) closed[key] = { revision: held, json: made.state.toJSON(fields), scroll };
      made.destroy();
    };
  }

  /** Only the part that differs is replaced, so the cursor and the scroll stay where they were. */
  function replace(view: EditorView, old: string) {
    const most = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < most && old[from] === text[from]) from++;
    while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    view.dispatch({ changes, annotations: [fromOutside.of(true), isolateHistory.of('full')] });
  }

  function forgetHistory(view: EditorView) {
    const [{ doc, selection }, effects] = [view.state, view.scrollSnapshot()];
    view.setState(EditorState.create({ doc, selection, ...config() }));
    view.dispatch({ effects });
  }

  $effect(() => {
    if (!view) return;
    const old = view.state.doc.toString();
    if (old !== text) replace(view, old);
    if (held !== revision) forgetHistory(view);
    held = revision;
  });

  $effect(() => {
    if (!view || held !== revision) return;
    const { state } = view;
    view.dispatch(
      setDiagnostics(
        state,
        problems.map((problem) => diagnostic(state.doc, problem)),
      ),
    );
  });

  export function reveal(line: number, column: number) {
    if (!view) return;
    const anchor = offsetOf(view.state.doc, line, column);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    view.focus();
  }
</script>

<div class="card" {@attach (parent) => untrack(() => create(parent))}></div>

<style>
  div {
    height: 100%;
    min-height: 0;
    padding: 0;
    overflow: hidden;
  }
  div:focus-within {
    border-color: var(--link);
  }
</style>
