// From a form's fields to the text of a call.
import type { EventInfo, ParameterInfo } from '../api/types';

/** Whatever was typed stays text. */
const quoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&').replace(/[{}]/g, '$&$&')}'`;

/** A story writes no exponent. */
const digits = (text: string) =>
  /^-?\d+(\.\d+)?$/.test(text)
    ? text
    : Number(text).toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 });

function literal({ kind, typeName, values }: ParameterInfo, text = '') {
  if (kind === 'text') return quoted(text);
  if (kind === 'entity') return text || 'null';
  if (kind === 'bool') return text || 'false';
  if (kind === 'enum') return `${typeName}.${(text || values[0]).replaceAll(' ', '_')}`;
  return digits(text) + (kind === 'percentage' ? '%' : '');
}

/** `given` has each field's text by its parameter's name, and an entity as `Person:12`. */
export function callOf({ name, parameters }: EventInfo, given: (parameter: string) => string | undefined) {
  return `${name}(${parameters.map((parameter) => literal(parameter, given(parameter.name))).join(', ')})`;
}
