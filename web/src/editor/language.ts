// Highlighting and indentation for stories and queries. The engine has the last word on syntax: this only colours it.
import {
  HighlightStyle,
  indentOnInput,
  indentService,
  indentUnit,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from '@codemirror/language';
import { tags } from '@lezer/highlight';

const RESERVED =
  /^(entity|singleton|enum|table|event|trigger|function|prop|var|set|create|pick|each|if|else|match|return|and|or|not)$/;
/** Words that are special only at the start of a line. */
const OPENING = /^(param|import|when|when_created|random_weighted)$/;
/** These are special before a value. */
const CHOOSING = /^(by|weighted|limit|within)$/;
const VALUE_NEXT = /^\s+(?!(and|or|else|by|limit)\b)-?[$#(\p{L}\p{N}]/u;
const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;

/** What is open, innermost last: a quote, a hole's `{`, or a comment's `*`. */
type Open = string[];

function text(stream: StringStream, open: Open): string {
  const quote = open.at(-1)!;
  if (stream.match(/^(\\u\{\w*\}|\\.|\{\{|\}\})/)) return 'string';
  const next = stream.next();
  if (next === quote) open.pop();
  if (next === '{') return (open.push('{'), 'meta');
  return 'string';
}

function word(stream: StringStream, name: string): string | null {
  const before = stream.string.slice(0, stream.start);
  if (/(\.|\bprop\s+)$/.test(before)) return null;
  if (/^(true|false|null)$/.test(name)) return 'number';
  if (RESERVED.test(name) || (OPENING.test(name) && !before.trim())) return 'keyword';
  if (/^(fate|tale|unless)$/.test(name) && !before.trim() && stream.match(/^\s+[\p{L}_]/u, false)) return 'keyword';
  if (name === 'open' && !before.trim() && stream.match(/^\s*['"]/, false)) return 'keyword';
  if (name === 'created' && /\b(when|unless)\s+$/.test(before)) return 'keyword';
  if (/^(count|sum|avg|min|max)$/.test(name) && stream.match(/^\s+\p{L}+\s+\$/u, false)) return 'keyword';
  if (CHOOSING.test(name) && stream.match(VALUE_NEXT, false)) return 'keyword';
  if (name === 'as' && /^\s*import\b/.test(before)) return 'keyword';
  if (/^\p{Lu}/u.test(name)) return 'typeName';
  return stream.peek() === '(' || /\b(event|trigger|fate|tale)\s+$/.test(before) ? 'labelName' : null;
}

function token(stream: StringStream, open: Open): string | null {
  // A string ends with its line, so a missing quote does not colour the rest of the story.
  if (stream.sol() && /['"]/.test(open.at(-1) ?? '')) open.pop();
  const inside = open.at(-1);
  if (inside === "'" || inside === '"') return text(stream, open);
  if (inside === '*') {
    if (stream.match(/^.*?\*\//)) open.pop();
    else stream.skipToEnd();
    return 'comment';
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return 'comment';
  if (stream.match('/*')) return (open.push('*'), 'comment');
  if (stream.match(/^['"]/)) return (open.push(stream.current()), 'string');
  if (stream.match(/^\d+(\.\d+)?%?/)) return 'number';
  if (stream.match(/^\$[\p{L}\p{N}_]*/u)) return 'variableName';
  if (stream.match(/^@[\p{L}_]*/u)) return 'meta';
  if (stream.match(/^#[\p{L}\p{N}_]*/u)) return 'typeName';
  if (stream.match(NAME)) return word(stream, stream.current());
  const mark = stream.next();
  if (inside && mark === '{') return (open.push('{'), 'meta');
  if (inside && mark === '}') return (open.pop(), 'meta');
  return null;
}

const language = StreamLanguage.define<Open>({
  name: 'moirai',
  startState: () => [],
  copyState: (open) => [...open],
  token,
  languageData: { commentTokens: { line: '//' }, wordChars: '$', indentOnInput: /^\s*[})]$/ },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--thread)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.comment, color: 'var(--soft)', fontStyle: 'italic' },
  { tag: [tags.number, tags.meta], color: 'var(--warn)' },
  { tag: tags.typeName, color: 'var(--link)' },
  { tag: tags.variableName, color: 'var(--secret)' },
  { tag: tags.labelName, fontWeight: '600' },
]);

export const moirai = [language, syntaxHighlighting(colours)];

/** A line starts as the last one that is not blank: further in after an opening bracket, and out with a closing one. */
export const indentation = [
  indentUnit.of('    '),
  indentOnInput(),
  indentService.of((context, at) => {
    const own = context.lineAt(at);
    let above = context.lineAt(Math.max(0, own.from === context.simulatedBreak ? own.from : own.from - 1), -1);
    while (above.from > 0 && !above.text.trim()) above = context.lineAt(above.from - 1, -1);
    const steps = Number(/[{(]\s*(\/\/.*)?$/.test(above.text)) - Number(/^\s*[})]/.test(own.text));
    return Math.max(0, context.countColumn(above.text, above.text.search(/\S|$/)) + steps * context.unit);
  }),
];
