<script lang="ts">
  import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
  import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
  import { bracketMatching } from '@codemirror/language';
  import { setDiagnostics } from '@codemirror/lint';
  import { Annotation, type Extension } from '@codemirror/state';
  import { EditorView, keymap } from '@codemirror/view';
  import { untrack } from 'svelte';
  import type { Problem } from '../api/types';
  import { diagnostic, offsetOf } from './assist';
  import { moirai } from './language';
  import { look } from './look';

  interface Props {
    label: string;
    text: string;
    problems: Problem[];
    /** Read once. */
    extensions: Extension;
    onedit: (text: string) => void;
  }
  let { label, text, problems, extensions, onedit }: Props = $props();

  const fromOutside = Annotation.define<true>();
  let view = $state.raw<EditorView>();

  function create(parent: HTMLElement) {
    const made = untrack(
      () =>
        new EditorView({
          parent,
          doc: text,
          extensions: [
            extensions,
            moirai,
            look,
            history(),
            bracketMatching(),
            closeBrackets(),
            keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
            EditorView.lineWrapping,
            EditorView.contentAttributes.of({ 'aria-label': label }),
            EditorView.updateListener.of(({ docChanged, transactions, state }) => {
              if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
                onedit(state.doc.toString());
            }),
          ],
        }),
    );
    view = made;
    return () => made.destroy();
  }

  // Only the part that differs is replaced, so the cursor and the scroll stay where they were.
  $effect(() => {
    const old = view?.state.doc.toString() ?? text;
    if (old === text) return;
    const most = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < most && old[from] === text[from]) from++;
    while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    view?.dispatch({ changes, annotations: fromOutside.of(true) });
  });

  $effect(() => {
    if (!view) return;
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

<div class="card" {@attach create}></div>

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
