// Gives the places of a family their coordinates, and draws the lines between them.
import type { Bond, Branch, Family, Pedigree, Place, Union } from './kin';

export const CARD = { width: 156, height: 68 };
const GAP = 42;
const PITCH = CARD.width + GAP;
const ROW = 152;
/** Between a bar and a card, or another's knot. */
const CLEARANCE = 20;

type Point = [x: number, y: number];

/** A place, by its centre. */
export interface Card extends Place {
  x: number;
  y: number;
}

export interface Line {
  kind: Bond | 'descent';
  points: Point[];
}

export interface Drawing {
  cards: Card[];
  lines: Line[];
  /** Where a couple is tied, and its children hang. */
  knots: Point[];
}

/** A drawing with the card by which it hangs in a larger one. */
interface Block extends Drawing {
  head: Card;
}

function move(block: Drawing, dx: number, dy: number) {
  for (const card of block.cards) [card.x, card.y] = [card.x + dx, card.y + dy];
  for (const point of [...block.knots, ...block.lines.flatMap((line) => line.points)]) {
    point[0] += dx;
    point[1] += dy;
  }
}

const join = (parts: Drawing[]): Drawing => ({
  cards: parts.flatMap((part) => part.cards),
  lines: parts.flatMap((part) => part.lines),
  knots: parts.flatMap((part) => part.knots),
});

/** Sets blocks side by side, as close as their outlines allow, with the middle of their heads at `x`. */
function pack(blocks: Block[], x: number, y: number) {
  const edge = new Map<number, number>();
  for (const block of blocks) {
    const needs = block.cards.filter((card) => edge.has(card.y)).map((card) => edge.get(card.y)! + PITCH - card.x);
    move(block, needs.length ? Math.max(...needs) : 0, 0);
    for (const card of block.cards) edge.set(card.y, Math.max(card.x, edge.get(card.y) ?? -Infinity));
  }
  const middle = blocks.length ? (blocks[0].head.x + blocks.at(-1)!.head.x) / 2 : 0;
  for (const block of blocks) move(block, x - middle, y);
}

/** The line from a knot down to a child. `separate` sets the height at which it turns. */
function descent([x, y]: Point, child: Card): Line {
  const top = child.y - CARD.height / 2;
  return {
    kind: 'descent',
    points: [
      [x, y],
      [x, top],
      [child.x, top],
      [child.x, top],
    ],
  };
}

/** Gives each brood's bar a height at which it meets no other's: one that reaches under another's knot lies lower. */
function separate(lines: Line[]) {
  const rows = new Map<number, Map<number, Point[][]>>();
  for (const { points } of lines.filter(({ kind }) => kind === 'descent')) {
    const [[knot], , , [, top]] = points;
    const row = rows.get(top) ?? new Map<number, Point[][]>();
    rows.set(top, row.set(knot, [...(row.get(knot) ?? []), points]));
  }
  for (const [top, row] of rows) {
    const bars = [...row]
      .sort(([a], [b]) => a - b)
      .map(([knot, ways]) => {
        const ends = ways.map((way) => way[3][0]);
        return { knot, ways, left: Math.min(...ends), right: Math.max(...ends), level: 0 };
      });
    type Bar = (typeof bars)[number];
    const lower = (bar: Bar, over?: Bar) => over && (bar.level = Math.max(bar.level, over.level + 1));
    bars.forEach((bar, at) => bar.left < bars[at - 1]?.knot + CLEARANCE && lower(bar, bars[at - 1]));
    bars.reverse().forEach((bar, at) => bar.right > bars[at - 1]?.knot - CLEARANCE && lower(bar, bars[at - 1]));
    const room = ROW - CARD.height - 2 * CLEARANCE;
    const step = Math.min(14, room / Math.max(...bars.map(({ level }) => level)));
    for (const { ways, level } of bars)
      for (const way of ways) way[1][1] = way[2][1] = top - CLEARANCE - room + step * level;
  }
}

const card = ({ id, echo }: Place, x: number): Card => ({ id, echo, x, y: 0 });

/** One row of partners around one head or a couple of them, with all their descendants. */
function household(heads: Branch[]): Block & { heads: Card[] } {
  const centres = heads.map((head, at) => card(head, at * PITCH));
  const row: Drawing = { cards: [...centres], lines: [], knots: [] };
  const broods: { knot: Point; blocks: Block[] }[] = [];
  const hang = (union: Union, knot: Point) => broods.push({ knot, blocks: union.children.map((c) => household([c])) });

  heads.forEach((head, at) => {
    const { x } = centres[at];
    const other = heads[1 - at]?.id;
    const taken = { [-1]: 0, 1: 0 };
    const outer = head.unions.filter(({ partner }) => partner && partner.id !== other);
    for (const union of head.unions) {
      if (!union.partner) hang(union, [x, CARD.height / 2]);
      else if (union.partner.id === other) {
        if (at > 0) continue;
        row.lines.push({
          kind: union.bond,
          points: [
            [0, 0],
            [PITCH, 0],
          ],
        });
        row.knots.push([PITCH / 2, 0]);
        hang(union, [PITCH / 2, 0]);
      } else {
        const first = outer.length > 1 && union === outer[0];
        const side = (other === undefined ? first : at === 0) ? -1 : 1;
        const steps = ++taken[side];
        const partner = card(union.partner, x + side * steps * PITCH);
        const knot = partner.x - (side * PITCH) / 2;
        // A partner who is not next to the head is reached over the top of those between.
        const [start, over] = [x + side * Math.max(12, 60 - 8 * steps), -CARD.height / 2 - 4 * Math.min(steps, 6)];
        const way: Point[] =
          steps > 1
            ? [
                [start, 0],
                [start, over],
                [knot, over],
                [knot, 0],
              ]
            : [[x, 0]];
        row.cards.push(partner);
        row.lines.push({ kind: union.bond, points: [...way, [partner.x, 0]] });
        row.knots.push([knot, 0]);
        hang(union, [knot, 0]);
      }
    }
  });

  const fertile = broods.filter(({ blocks }) => blocks.length).sort((a, b) => a.knot[0] - b.knot[0]);
  const blocks = fertile.flatMap((brood) => brood.blocks);
  if (fertile.length) pack(blocks, (fertile[0].knot[0] + fertile.at(-1)!.knot[0]) / 2, ROW);
  row.lines.push(...fertile.flatMap(({ knot, blocks }) => blocks.map(({ head }) => descent(knot, head))));
  return { ...join([row, ...blocks]), head: centres[0], heads: centres };
}

/** Draws the parents of some cards in one row above them, each couple with its own ancestors. */
function ancestors(pedigrees: Pedigree[], children: Card[]): Drawing {
  const couples = pedigrees.flatMap(({ parents, bond }, at) => {
    if (!parents.length) return [];
    const cards = parents.map((parent, side) => card(parent, side * PITCH));
    const own: Drawing = { cards, lines: [], knots: [] };
    if (cards.length === 2) {
      own.lines.push({
        kind: bond,
        points: [
          [0, 0],
          [PITCH, 0],
        ],
      });
      own.knots.push([PITCH / 2, 0]);
    }
    return [{ ...join([own, ancestors(parents, cards)]), head: cards[0], child: children[at], single: !cards[1] }];
  });
  const middle = couples.reduce((sum, { child, single }) => sum + child.x - (single ? 0 : PITCH / 2), 0);
  pack(couples, middle / couples.length, -ROW);
  const lines = couples.map(({ head, child, single }) =>
    descent(single ? [head.x, head.y] : [head.x + PITCH / 2, head.y], child),
  );
  return join([...couples, { cards: [], lines, knots: [] }]);
}

export function layout({ heads, pedigrees }: Family): Drawing {
  const below = household(heads);
  const drawing = join([below, ancestors(pedigrees, below.heads)]);
  separate(drawing.lines);
  return drawing;
}
