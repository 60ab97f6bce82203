// The colours of a map: by day those of the printed one, and by night the same sheet under the moon.

export type Rgb = [number, number, number];

const mixed = (colour: Rgb, towards: Rgb, share: number) =>
  `rgb(${colour.map((channel, at) => Math.round(channel + (towards[at] - channel) * share)).join(' ')})`;
const channels = (hex: string) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)) as Rgb;

/** The widths of the strokes along a coast, widest first: the shallows, and the ripples within them. */
export const SHALLOWS = [52, 36, 23, 22, 13.6, 12.6, 6.6, 5.6, 2.6];

const day = {
  paper: '#f3ead0',
  sea: '#a9c6c6',
  shallows: ['#adc9c8', '#b2cdca', '#a2bfc0', '#b8d1cc', '#9bb9bb', '#bfd6cf', '#8fb0b4', '#c8dcd3', '#b4ceca'],
  line: '#3b3024',
  /** Of the relief. */
  pen: '#3b3024',
  /** How much of a power's colour its land takes. */
  share: 0.2,
  river: '#5689a0',
  road: '#7a4a26',
  name: '#2a2118',
  halo: '#f3ead0',
  mark: '#fffaf0',
  capital: '#a32a1d',
  /** The engine's colours, which are all for the day. */
  tint: (hex: string) => hex,
  picture: (hex: string) => hex,
  wash: (colour: Rgb) => mixed(colour, colour, 0),
  title: (colour: Rgb) => mixed(colour, [22, 22, 22], 0.6),
};
export type Inks = typeof day;

const night: Inks = {
  paper: '#38362f',
  sea: '#111f28',
  shallows: ['#12222c', '#142630', '#1c3541', '#162b36', '#223f4c', '#19313d', '#2c4f5c', '#1d3946', '#274957'],
  line: '#c4b899',
  pen: '#121210',
  share: 0.29,
  river: '#6aa5c0',
  road: '#d3a56e',
  name: '#f2ead6',
  halo: '#1b1a17',
  mark: '#1b1a17',
  capital: '#f2876c',
  tint: (hex) => mixed(channels(hex).map((channel) => channel * 1.5 - 125) as Rgb, [12, 14, 16], 0.78),
  picture: (hex) => mixed(channels(hex), [16, 24, 26], 0.42),
  wash: (colour) => mixed(colour, [255, 255, 255], 0.16),
  title: (colour) => mixed(colour, [255, 250, 235], 0.68),
};

export const inksFor = (dark: boolean) => (dark ? night : day);
