// CodeMirror in the explorer's colours.
import { EditorView } from '@codemirror/view';

export const look = EditorView.theme({
  '&': { height: '100%', color: 'var(--ink)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '0.82rem/1.6 var(--mono)' },
  '.cm-content': { padding: '0.7rem 0', caretColor: 'var(--ink)' },
  '.cm-line': { padding: '0 0.8rem' },
  '.cm-placeholder': { color: 'var(--soft)' },
  '.cm-gutters': { background: 'var(--card)', color: 'var(--soft)', border: 'none', paddingLeft: '0.4rem' },
  '.cm-activeLine': { background: 'color-mix(in srgb, var(--edge) 15%, transparent)' },
  '.cm-tooltip': {
    background: 'var(--card)',
    border: '1px solid var(--line)',
    borderRadius: '8px',
    boxShadow: 'var(--shadow)',
    maxWidth: 'min(36rem, 90vw)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { font: '0.82rem var(--mono)', borderRadius: '8px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '0.25rem 0.7rem' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--tint)', color: 'var(--ink)' },
  '.cm-completionDetail': { color: 'var(--soft)', fontStyle: 'normal', marginLeft: '1rem' },
  '.cm-completionMatchedText': { textDecoration: 'none', color: 'var(--thread)', fontWeight: '600' },
  '.cm-hint': { padding: '0.5rem 0.7rem', whiteSpace: 'pre-wrap' },
  '.cm-hint code': { display: 'block' },
  '.cm-panels': { background: 'var(--wash)', color: 'var(--ink)', borderColor: 'var(--line)' },
  '.cm-button, .cm-textfield': { background: 'var(--card)', border: '1px solid var(--line)', fontSize: '0.8rem' },
});
