// Completion, hover and diagnostics, from the engine.
import { host } from '$host';
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  moveCompletionSelection,
  selectedCompletion,
  snippet,
} from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import type { Diagnostic } from '@codemirror/lint';
import { Prec, type Text } from '@codemirror/state';
import { type EditorView, hoverTooltip, keymap } from '@codemirror/view';
import type { CursorRequest, Problem } from '../api/types';
import { ask } from '../backend/host';

/** Apart from every world's, so that the editor answers while one runs. */
export const channel = host.connect();

function note(code: string | null, lines: (string | null)[]) {
  const element = Object.assign(document.createElement('div'), { className: 'cm-hint' });
  if (code) element.append(Object.assign(document.createElement('code'), { textContent: code }));
  element.append(lines.filter(Boolean).join('\n'));
  return element;
}

/** From TextMate's tab stops to CodeMirror's, for which braces are the marks to escape. */
function template(text: string) {
  return text.replace(/\\(.)|\$(\d+)|\$\{(\d+):((?:\\.|[^}])*)\}|[{}]/g, (all, escaped, bare, stop, label) => {
    if (bare ?? stop) return `\${${Number(bare ?? stop) || 99}:${(label ?? '').replace(/\\(.)/g, '$1')}}`;
    return (escaped ?? all).replace(/[{}]/, '\\$&');
  });
}

/** Takes the chosen completion, or else the first. */
const accept = (view: EditorView) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

/** `where` says what the editor's text is a part of. */
export function assist(where: (text: string) => Omit<CursorRequest, 'offset'>) {
  const at = (doc: Text, offset: number) => ({ ...where(doc.toString()), offset });

  let askedFor = false;

  async function complete(context: CompletionContext) {
    askedFor = context.explicit;
    const opensHole =
      context.matchBefore(/\{/) && syntaxTree(context.state).resolveInner(context.pos, -1).name === 'meta';
    if (!askedFor && !opensHole && !context.matchBefore(/[\p{L}_$#@.|][\p{L}\p{N}_]*/u)) return null;
    const found = await ask(channel, 'complete', at(context.state.doc, context.pos)).catch(() => null);
    if (!found) return null;
    const options = found.items.map(({ label, detail, doc, snippet: text }, rank) => ({
      label,
      detail: detail ?? undefined,
      info: doc ? () => note(null, [doc]) : undefined,
      apply: text ? snippet(template(text)) : undefined,
      boost: Math.max(-99, -rank),
    }));
    return { from: found.from, options, validFor: /^[$#@]?[\p{L}\p{N}_]+$/u };
  }

  return [
    // Enter ends the line, unless the list was asked for or something in it was chosen.
    autocompletion({ override: [complete], icons: false, interactionDelay: 0, selectOnOpen: false }),
    Prec.highest(
      keymap.of([
        { key: 'Tab', run: accept },
        { key: 'Enter', run: (view) => askedFor && accept(view) },
      ]),
    ),
    hoverTooltip(async ({ state }, offset) => {
      const found = await ask(channel, 'hover', at(state.doc, offset)).catch(() => null);
      if (!found) return null;
      const dom = note(found.code, [found.doc, ...found.notes, ...found.samples]);
      return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
    }),
  ];
}

/** The offset of a line and a column, held within the text, which may have changed since they were given. */
export function offsetOf(doc: Text, line: number, column: number) {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + Math.max(0, column - 1), to);
}

export function diagnostic(doc: Text, { place, severity, message, help }: Problem): Diagnostic {
  const from = offsetOf(doc, place.line, place.column);
  const to = Math.max(from, offsetOf(doc, place.endLine, place.endColumn));
  return { from, to, severity, message: help ? `${message}\n${help}` : message };
}
