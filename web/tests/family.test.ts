// The family tree's layout, on seeded families with every tangle: remarriage, incest and cycles.
import { expect, test } from 'vitest';
import { family, type Person } from '../src/family/kin';
import { CARD, layout } from '../src/family/layout';

function tangle(seed: number): Person[] {
  const below = (bound: number) => (seed = (seed * 48271) % 2147483647) % bound;
  const size = 2 + below(30);
  const people = Array.from({ length: size }, (_, at): Person => ({ id: `${at}`, parents: [], partners: [] }));
  for (const person of people) {
    person.parents = [...new Set(Array.from({ length: below(3) }, () => `${below(size)}`))];
    const other = people[below(size)];
    const former = below(2) === 0;
    person.partners.push({ id: other.id, former });
    other.partners.push({ id: person.id, former });
  }
  return people;
}

const drawings = Array.from({ length: 300 }, (_, at) => {
  const people = tangle(at * 7919 + 1);
  return { people, seed: at, ...layout(family(people, '0', at % 5, 1 + (at % 4))) };
});

test('no two cards overlap, and everyone has one place of their own', () => {
  for (const { cards, seed } of drawings) {
    const overlapping = cards.filter((a) =>
      cards.some((b) => a !== b && a.y === b.y && !(Math.abs(a.x - b.x) >= CARD.width)),
    );
    expect(overlapping, `seed ${seed}`).toEqual([]);
    const own = cards.filter(({ echo }) => !echo).map(({ id }) => id);
    expect(own.sort(), `seed ${seed}`).toEqual([...new Set(cards.map(({ id }) => id))].sort());
  }
});

test('every child hangs from its own parents', () => {
  let checked = 0;
  for (const { people, cards, lines, seed } of drawings) {
    const at = ([x, y]: number[]) =>
      cards.find((card) => Math.abs(card.x - x) < CARD.width / 2 && Math.abs(card.y - y) <= CARD.height / 2);
    for (const { points } of lines.filter(({ kind }) => kind === 'descent')) {
      const [x, y] = points[0];
      const ties = lines.filter(({ kind, points }) => {
        const [[fromX, fromY], [toX]] = [points.at(-2)!, points.at(-1)!];
        return (
          kind !== 'descent' && fromY === y && Math.min(fromX, toX) <= x + 0.01 && x - 0.01 <= Math.max(fromX, toX)
        );
      });
      const ends = at([x, y]) ? [points[0]] : ties.flatMap(({ points }) => [points[0], points.at(-1)!]);
      const drawn = [...new Set(ends.map((end) => at(end)!.id))].sort();
      expect(drawn, `seed ${seed}`).toEqual(people[Number(at(points.at(-1)!)!.id)].parents.toSorted());
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(drawings.length);
});

test("no two broods' bars touch", () => {
  let near = 0;
  for (const { lines, seed } of drawings) {
    const bars = lines
      .filter(({ kind }) => kind === 'descent')
      .map(({ points: [, [knot, y], [x], [, row]] }) => ({
        knot,
        y,
        row,
        left: Math.min(knot, x),
        right: Math.max(knot, x),
      }));
    for (const a of bars) {
      const others = bars.filter((b) => b.row === a.row && b.knot !== a.knot && b.left <= a.right && a.left <= b.right);
      near += others.length;
      expect(
        others.filter((b) => Math.abs(a.y - b.y) < 4),
        `seed ${seed}`,
      ).toEqual([]);
    }
  }
  expect(near).toBeGreaterThan(20);
});
