// Who belongs in a family tree, and where. Everyone is unfolded once, so that cousins may marry and ancestry may loop.
import type * as api from '../api/types';

export interface Partnership {
  id: string;
  former: boolean;
}

export interface Person {
  id: string;
  parents: string[];
  partners: Partnership[];
}

/** A place in the tree. An echo is someone whose own place is elsewhere in it. */
export interface Place {
  id: string;
  echo: boolean;
}

/** Someone with one partner, or with none that is known, and their children. */
export interface Union {
  partner?: Place;
  bond: Bond;
  children: Branch[];
}

/** Those who only have a child together were never partners. */
export type Bond = 'current' | 'former' | 'parents';

export interface Branch extends Place {
  unions: Union[];
}

export interface Pedigree extends Place {
  parents: Pedigree[];
  bond: Bond;
}

export interface Family {
  /** The one in focus, or their parents, each with unions in which the children of the next generation stand. */
  heads: Branch[];
  /** For each head, its ancestors. */
  pedigrees: Pedigree[];
}

/** The engine's answer, with each couple told from both sides, in the order in which they began. */
export function people({ people, couples }: api.Family): Person[] {
  const wed = couples.filter(({ unions }) => unions.length).sort((a, b) => a.unions[0].from - b.unions[0].from);
  const eldestFirst = people.toSorted((a, b) => (a.life.born ?? 0) - (b.life.born ?? 0));
  return eldestFirst.map(({ entity: { id }, parents }) => {
    const own = wed.filter(({ partners }) => partners.includes(id));
    const partners = own.map(({ partners: [a, b], unions }, at) => {
      // Those whom death parted stay a couple, unless this one took another partner.
      const { to, endedByDeath } = unions.at(-1)!;
      return { id: a === id ? b : a, former: to !== null && (!endedByDeath || at < own.length - 1) };
    });
    return { id, parents, partners };
  });
}

/** The family of `focus`, as far as `people` goes and at most that many generations up and down. */
export function family(people: Person[], focus: string, up: number, down: number): Family {
  const known = new Map(people.map((person) => [person.id, person]));
  const parents = (id: string) => known.get(id)!.parents.filter((parent) => known.has(parent));
  const children = new Map(people.map(({ id }) => [id, [] as string[]]));
  for (const { id } of people) for (const parent of parents(id)) children.get(parent)!.push(id);

  const placed = new Set<string>();
  const place = (id: string): Place => {
    const echo = placed.has(id);
    placed.add(id);
    return { id, echo };
  };
  const bond = (a: string, b?: string): Bond => {
    const latest = known.get(a)!.partners.findLast(({ id }) => id === b);
    return latest ? (latest.former ? 'former' : 'current') : 'parents';
  };

  const root: Branch = { ...place(focus), unions: [] };
  const told = new Set<string>();
  const spouses: Place[] = [];
  /** Fills in the unions that no other place has told of, and gives the children in them. */
  const unfold = (branch: Branch, child: (id: string) => Branch, withChildren = true) => {
    const other = (id: string) => known.get(id)!.parents.find((parent) => parent !== branch.id && known.has(parent));
    const brood = withChildren ? children.get(branch.id)! : [];
    const partners = known.get(branch.id)!.partners.map(({ id }) => id);
    for (const id of new Set([...partners.filter((id) => known.has(id)), ...brood.map(other)])) {
      const couple = [branch.id, id].sort().join(' ');
      const theirs = told.has(couple) ? [] : brood.filter((each) => other(each) === id);
      told.add(couple);
      const partner = id === undefined ? undefined : { id, echo: false };
      if (partner) spouses.push(partner);
      branch.unions.push({ partner, bond: bond(branch.id, id), children: theirs.map(child) });
    }
    return branch.unions.flatMap((union) => union.children);
  };
  const leaf = (id: string): Branch => ({ ...place(id), unions: [] });

  const heads = up > 0 && parents(focus).length ? parents(focus).map(leaf) : [root];
  if (heads[0] !== root) for (const head of heads) unfold(head, (id) => (id === focus ? root : leaf(id)));

  // Both ways go a generation at a time, so that everyone's own place is the one nearest to the focus.
  let generation = [root];
  for (let depth = 0; depth <= down; depth++) {
    generation = generation.filter(({ echo }) => !echo).flatMap((branch) => unfold(branch, leaf, depth < down));
  }
  const pedigrees = heads.map(({ id, echo }): Pedigree => ({ id, echo, parents: [], bond: 'parents' }));
  let elders = pedigrees;
  for (let depth = 1; depth < up; depth++) {
    elders = elders.flatMap((elder) => {
      const ids = elder.echo ? [] : parents(elder.id);
      elder.bond = ids.length === 2 ? bond(ids[0], ids[1]) : 'parents';
      return (elder.parents = ids.map((id) => ({ ...place(id), parents: [], bond: 'parents' })));
    });
  }
  for (const spouse of spouses) spouse.echo = place(spouse.id).echo;
  return { heads, pedigrees };
}
