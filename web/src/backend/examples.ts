// The stories that come with the static site.
import type { Draft } from '../api/types';
import { storiesAmong } from '../lib/imports';

const found = import.meta.glob<string>('../../../stories/**/*.{moi,csv,txt,geojson}', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export const bundled: Draft[] = Object.entries(found).map(([path, text]) => ({
  name: path.replace('../../../stories/', ''),
  text: text.replaceAll('\r\n', '\n'),
}));

export const examples = storiesAmong(bundled);
