//! Choosing the ways to answer a query, and the indexes for each.

use super::facts::constant;
use super::nearness::Within;
use super::terms::{Atom, Choice, MOST_HOPS, Term};
use super::{Check, Filter, Goal, Operand, Plan, PlanId, Planner, Source, Way};
use crate::maps::dedup;
use crate::program::{Comparison, Expr, PropId, Type, TypeId};
use crate::world::filter::Test;
use crate::world::index::{IndexId, IndexSpec, Shape, Tally};

/// Atoms on the candidate's own properties, of which one must hold.
type Clause = Vec<Atom>;

/// What a query asks of a candidate, sorted by how it can be answered.
#[derive(Default)]
pub(super) struct Wanted {
    /// Clauses with constants only, which an index can hold to.
    constants: Vec<Clause>,
    variables: Vec<Clause>,
    far: Vec<Atom>,
    except: Option<Expr>,
    within: Option<Within>,
    /// Choices whose terms could each give their own rows.
    leads: Vec<Choice>,
    /// Whether any of those is left to the evaluator.
    pub outruns_filter: bool,
}

/// The most terms in an `or` that is answered term by term.
const MOST_LEADS: usize = 8;
const MOST_KEYS: usize = 3;
/// The most approaches that are planned besides the best.
const MOST_RIVALS: usize = 2;

fn is_key(atom: &Atom) -> bool {
    atom.is_near() && atom.comparison == Comparison::Eq && !atom.is_constant()
}

impl Wanted {
    /// Tells whether the filter will test the choice, so that the evaluator need not.
    pub(super) fn add(&mut self, choice: Choice) -> bool {
        let near = |term: &Term| match term {
            Term::Atom(atom) if atom.is_near() => Some(atom.clone()),
            _ => None,
        };
        let clause: Option<Clause> = choice.iter().map(near).collect();
        let filtered = match (clause, &choice[..]) {
            (Some(clause), _) if clause.iter().all(Atom::is_constant) => {
                self.constants.push(clause);
                return true;
            }
            (Some(clause), _) => {
                self.variables.push(clause);
                true
            }
            (_, [Term::Atom(atom)]) => {
                self.far.push(atom.clone());
                true
            }
            (_, [Term::IsNot(entity)]) if self.except.is_none() => {
                self.except = Some(entity.clone());
                true
            }
            // The filter takes in the rim of the circle, which the clause may not.
            (_, [Term::Within(within)]) if self.within.is_none() => {
                self.within = Some(within.clone());
                false
            }
            _ => false,
        };
        if choice.len() <= MOST_LEADS && (choice.len() > 1 || !filtered) && choice.iter().all(Term::can_lead) {
            self.outruns_filter |= !filtered;
            self.leads.push(choice);
        }
        filtered
    }

    pub(super) fn only_constants(&self) -> Option<&[Clause]> {
        (self.variables.is_empty() && self.far.is_empty() && self.except.is_none()).then_some(&self.constants)
    }

    /// The clauses of one atom, with their places in `variables`.
    fn single_atoms(&self) -> impl Iterator<Item = (usize, &Atom)> {
        self.variables.iter().enumerate().filter(|(_, clause)| clause.len() == 1).map(|(at, clause)| (at, &clause[0]))
    }
}

/// A query, split by which of its constant clauses an index holds to.
pub(super) struct Rung<'a> {
    ty: TypeId,
    wanted: &'a Wanted,
    held: Vec<Clause>,
    left: Vec<Clause>,
}

impl Rung<'_> {
    pub(super) fn whole(ty: TypeId, wanted: &Wanted) -> Rung<'_> {
        Rung { ty, wanted, held: vec![], left: vec![] }
    }
}

/// A kind of index that could narrow a query.
enum Approach<'a> {
    /// Equalities, finest first, with their places in [`Wanted::variables`].
    Keys(Vec<(usize, &'a Atom)>),
    Union(&'a Choice),
    /// Backward along a reference.
    Hop(PropId),
    Extreme(PropId),
    Range(PropId),
    Near(&'a Within),
}

impl Planner<'_> {
    pub(super) fn ladder(&mut self, ty: TypeId, wanted: &Wanted, goal: Goal, gate: Option<Operand>) -> PlanId {
        let rung = |holds: &dyn Fn(usize) -> bool| {
            let clauses = |held| wanted.constants.iter().enumerate().filter(move |(at, _)| holds(*at) == held);
            let [held, left] = [true, false].map(|held| clauses(held).map(|(_, clause)| clause.clone()).collect());
            Rung { ty, wanted, held, left }
        };
        // Most queries of a type share one clause, such as `alive`, whose indexes serve the rare ones too.
        let shared = wanted.constants.iter().enumerate().filter_map(|(at, clause)| match &clause[..] {
            [atom] if self.prop_type(atom.path[0]) == Type::Bool => Some((self.read_counts[atom.path[0].index()], at)),
            _ => None,
        });
        let shared = shared.rev().max_by_key(|&(reads, _)| reads).map(|(_, at)| at);
        let (full, base, none) = (rung(&|_| true), rung(&|at| Some(at) == shared), rung(&|_| false));

        let direct = wanted.leads.iter().filter(|choice| choice.iter().all(Term::needs_no_index));
        let direct = direct.min_by_key(|choice| !matches!(choice[..], [Term::Is(_)]));
        let mut ways = Vec::from_iter(direct.map(|choice| self.union(&none, choice)));
        let roaming = wanted.leads.iter().filter(|choice| choice.iter().any(Term::roams));
        ways.extend(roaming.take(MOST_RIVALS).map(|choice| self.union(&full, choice)));
        let approaches = self.approaches(wanted, goal);
        // One reference leaves so few rows that no order of the whole type would help.
        let narrow = matches!(approaches.first(), Some(Approach::Keys(keys)) if self.coarseness(keys[0].1) == 0);
        let is_rival = |rival: &&Approach| !narrow || !matches!(rival, Approach::Extreme(_));
        for rival in approaches.iter().skip(1).filter(is_rival).take(MOST_RIVALS) {
            self.add_ways(rival, &[&full], Goal::Rows, &mut ways);
        }
        let rivals = ways.len();
        match (approaches.first(), goal) {
            (Some(best), _) => {
                self.add_ways(best, &[&full, &base][..if base.left.is_empty() { 1 } else { 2 }], goal, &mut ways)
            }
            (None, _) if wanted.variables.is_empty() && wanted.far.is_empty() => {
                ways.extend(self.tally(wanted, goal).map(|tally| self.members(&full, Some(tally))));
            }
            _ => {}
        }
        // For one reference, its index of the shared clause is the better middle rung.
        if !narrow && !base.left.is_empty() {
            ways.push(self.members(&full, None));
        }
        if shared.is_some() {
            ways.push(self.members(&base, None));
        }
        ways.push(self.way(&none, Source::Scan, &[]));
        let target = if let Goal::Best(_, _, Some(target)) = goal { Some(self.operand(target)) } else { None };
        self.plans.push(Plan { ty, gate, target, outruns_filter: wanted.outruns_filter, rivals, ways });
        self.plans.len() as PlanId - 1
    }

    fn coarseness(&self, key: &Atom) -> u8 {
        match self.prop_type(key.path[0]) {
            Type::Entity(_) => 0,
            Type::Enum(_) | Type::Bool => 4,
            _ => 1,
        }
    }

    /// The ways into a query other than its constant clauses, the one that usually leaves the fewest rows first.
    fn approaches<'w>(&self, wanted: &'w Wanted, goal: Goal) -> Vec<Approach<'w>> {
        let mut all = vec![];
        let mut keys: Vec<_> = wanted.single_atoms().filter(|(_, atom)| is_key(atom)).collect();
        keys.sort_by_key(|(_, atom)| self.coarseness(atom));
        keys.truncate(MOST_KEYS);
        if let Some((_, finest)) = keys.first() {
            all.push((self.coarseness(finest), Approach::Keys(keys)));
        }
        let is_loose = |atom: &Atom| atom.comparison != Comparison::Eq || atom.is_constant();
        if let Some(atom) =
            wanted.far.iter().filter(|atom| atom.path.len() <= MOST_HOPS).min_by_key(|atom| is_loose(atom))
        {
            all.push((if is_loose(atom) { 7 } else { 3 }, Approach::Hop(atom.path[0])));
        }
        let is_indexed = |choice: &&Choice| !choice.iter().all(Term::needs_no_index) && !choice.iter().any(Term::roams);
        for choice in wanted.leads.iter().filter(is_indexed) {
            let loose = choice.iter().any(|term| matches!(term, Term::Atom(atom) if is_loose(atom)));
            all.push((if loose { 8 } else { 2 }, Approach::Union(choice)));
        }
        if let Some(within) = &wanted.within {
            all.push((3, within.path.first().map_or(Approach::Near(within), |&hop| Approach::Hop(hop))));
        }
        let mut ordered = vec![];
        if let Goal::Best(prop, ..) = goal {
            all.push((5, Approach::Extreme(prop)));
            ordered.push(prop);
        }
        for (_, atom) in
            wanted.single_atoms().filter(|(_, atom)| !matches!(atom.comparison, Comparison::Eq | Comparison::Ne))
        {
            if ordered.len() <= MOST_RIVALS && !ordered.contains(&atom.path[0]) {
                all.push((6, Approach::Range(atom.path[0])));
                ordered.push(atom.path[0]);
            }
        }
        all.sort_by_key(|(rank, _)| *rank);
        all.into_iter().map(|(_, approach)| approach).collect()
    }

    /// Adds the ways of one approach, best first. The first rung holds to all the constant clauses.
    fn add_ways(&mut self, approach: &Approach, rungs: &[&Rung], goal: Goal, ways: &mut Vec<Way>) {
        let (full, wanted) = (rungs[0], rungs[0].wanted);
        match *approach {
            Approach::Keys(ref keys) => {
                if wanted.variables.len() == 1 && wanted.far.is_empty() {
                    ways.extend(self.tally(wanted, goal).map(|tally| self.group(full, keys, Some(tally))));
                }
                if keys.len() > 1 {
                    ways.push(self.group(full, keys, None));
                }
                rungs.iter().for_each(|rung| ways.push(self.group(rung, &keys[..1], None)));
            }
            Approach::Union(choice) => rungs.iter().for_each(|rung| ways.push(self.union(rung, choice))),
            Approach::Hop(hop) => {
                let inner = self.inner_plan(wanted, hop);
                let is_all = wanted.variables.is_empty() && wanted.far.iter().all(|atom| atom.path[0] == hop);
                if let Some(tally) = self.tally(wanted, goal).filter(|_| is_all && matches!(goal, Goal::Sum(_))) {
                    ways.push(Way { serves_goal: true, ..self.through(full, hop, inner, Some(tally), true) });
                }
                rungs.iter().for_each(|rung| ways.push(self.through(rung, hop, inner, None, true)));
            }
            Approach::Extreme(prop) => ways.push(Way { serves_goal: true, ..self.range(full, prop) }),
            Approach::Range(prop) => ways.push(self.range(full, prop)),
            Approach::Near(within) => {
                let axes = self.program.schema.axes(within.ty).into_iter().flatten().collect();
                let index = self.index(full, Shape::Placed(self.spot(within.ty)), axes, None);
                let source = Source::Near(index, self.circle(within));
                ways.push(self.way(full, source, &[]));
            }
        }
    }

    fn prop_type(&self, prop: PropId) -> Type {
        self.program.schema.props[prop.index()].ty
    }

    /// What an index of just the matches could keep for a goal. A sum of floats depends on its order, so it is never kept.
    fn tally(&self, wanted: &Wanted, goal: Goal) -> Option<(PropId, Tally)> {
        let (Goal::Sum(prop) | Goal::Weight(prop)) = goal else { return None };
        let (column, float) = (self.layout.column(prop), self.prop_type(prop).is_float());
        match goal {
            _ if wanted.within.is_some() => None,
            Goal::Weight(_) => Some((prop, Tally::Weights { column, float })),
            _ => (!float && wanted.except.is_none()).then_some((prop, Tally::Sum(column))),
        }
    }

    fn index(&mut self, rung: &Rung, shape: Shape, mut props: Vec<PropId>, tally: Option<(PropId, Tally)>) -> IndexId {
        let mut held = rung.held.clone();
        held.sort_by_key(|clause| (clause[0].path[0], clause[0].comparison as u8, constant(&clause[0].value)));
        props.extend(held.iter().flatten().map(|atom| atom.path[0]).chain(tally.map(|(prop, _)| prop)));
        dedup(&mut props);
        let (filter, tally) = (self.tests(&held), tally.map(|(_, tally)| tally));
        let for_host = self.for_host;
        self.indexes.insert_full(IndexSpec { ty: rung.ty, filter, shape, tally, props, for_host }).0 as IndexId
    }

    pub(super) fn group_index(&mut self, rung: &Rung, props: Vec<PropId>, tally: Option<(PropId, Tally)>) -> IndexId {
        let columns: Vec<_> = props.iter().map(|&prop| self.layout.column(prop)).collect();
        let shape = match (&columns[..], self.prop_type(props[0])) {
            (&[column], Type::Entity(_) | Type::Enum(_) | Type::Bool) => Shape::Dense(column),
            _ => Shape::Hashed(columns),
        };
        self.index(rung, shape, props, tally)
    }

    fn members(&mut self, rung: &Rung, tally: Option<(PropId, Tally)>) -> Way {
        let index = self.index(rung, Shape::Members, vec![], tally);
        Way { serves_goal: tally.is_some(), ..self.way(rung, Source::Members(index), &[]) }
    }

    fn group(&mut self, rung: &Rung, keys: &[(usize, &Atom)], tally: Option<(PropId, Tally)>) -> Way {
        let index = self.group_index(rung, keys.iter().map(|(_, atom)| atom.path[0]).collect(), tally);
        let source = Source::Group(index, keys.iter().map(|(_, atom)| self.operand(&atom.value)).collect());
        let answered = if let [(at, _)] = keys { vec![*at] } else { vec![] };
        Way { serves_goal: tally.is_some(), ..self.way(rung, source, &answered) }
    }

    fn range(&mut self, rung: &Rung, prop: PropId) -> Way {
        let index = self.index(rung, Shape::Ordered(self.layout.column(prop)), vec![prop], None);
        let bounds = rung.wanted.single_atoms().filter(|(_, a)| a.path[0] == prop && a.comparison != Comparison::Ne);
        let (answered, bounds): (Vec<_>, _) =
            bounds.map(|(at, a)| (at, (a.comparison, self.operand(&a.value)))).unzip();
        self.way(rung, Source::Range(index, bounds), &answered)
    }

    /// Plans the search for the entities that a reference of a match may lead to.
    fn inner_plan(&mut self, wanted: &Wanted, hop: PropId) -> PlanId {
        let mut inner = Wanted::default();
        for atom in wanted.far.iter().filter(|atom| atom.path[0] == hop) {
            inner.add(vec![Term::Atom(Atom { path: atom.path[1..].to_vec(), ..atom.clone() })]);
        }
        let within = wanted.within.as_ref().filter(|within| within.path.first() == Some(&hop));
        inner.within = within.map(|within| Within { path: within.path[1..].to_vec(), ..within.clone() });
        self.ladder(self.target_of(hop), &inner, Goal::Rows, None)
    }

    fn target_of(&self, hop: PropId) -> TypeId {
        let Type::Entity(ty) = self.prop_type(hop) else { unreachable!("a path goes on only from a reference") };
        ty
    }

    fn through(&mut self, rung: &Rung, hop: PropId, inner: PlanId, tally: Option<(PropId, Tally)>, exact: bool) -> Way {
        let index = self.group_index(rung, vec![hop], tally);
        let mut way = self.way(rung, Source::Through(index, inner), &[]);
        way.filter.far.retain(|(hops, _)| !exact || hops[0] != self.layout.column(hop));
        way
    }

    fn union(&mut self, rung: &Rung, choice: &Choice) -> Way {
        let source = self.leads(rung, choice);
        let mut way = self.way(rung, source, &[]);
        if choice.iter().any(|term| !matches!(term, Term::Atom(_))) {
            way.filter.near.extend(self.checks(&rung.held));
        }
        way
    }

    pub(super) fn leads(&mut self, rung: &Rung, choice: &Choice) -> Source {
        let mut sources: Vec<_> = choice.iter().map(|term| self.lead(rung, term)).collect();
        if sources.len() == 1 { sources.remove(0) } else { Source::Union(sources) }
    }

    fn lead(&mut self, rung: &Rung, term: &Term) -> Source {
        match term {
            Term::Is(entity) => Source::One(self.operand(entity)),
            Term::In(owner, prop) => Source::Set(*prop, self.operand(owner)),
            Term::Holds(prop, member) => {
                self.reversed.push(*prop);
                Source::Holders(*prop, self.operand(member))
            }
            Term::Atom(atom) if is_key(atom) => self.group(rung, &[(usize::MAX, atom)], None).source,
            Term::Atom(atom) if atom.is_near() => {
                let held = rung.held.iter().cloned().chain([vec![atom.clone()]]).collect();
                self.members(&Rung { held, left: vec![], ..*rung }, None).source
            }
            Term::Atom(atom) => {
                let inner = self.inner_plan(&Wanted { far: vec![atom.clone()], ..Wanted::default() }, atom.path[0]);
                self.through(rung, atom.path[0], inner, None, false).source
            }
            Term::Via(hop, term) => {
                let mut wanted = Wanted::default();
                wanted.add(vec![(**term).clone()]);
                let inner = self.ladder(self.target_of(*hop), &wanted, Goal::Rows, None);
                Source::Through(self.group_index(rung, vec![*hop], None), inner)
            }
            Term::Kin(of, reach) => self.kinship(rung.ty, of, reach),
            Term::Join(join) => self.joined(rung, join),
            Term::IsNot(_) | Term::Within(_) | Term::Invariant(_) | Term::Opaque => {
                unreachable!("no lead has such a term")
            }
        }
    }

    /// `answered` are the variable clauses that all of the source's rows pass.
    fn way(&mut self, rung: &Rung, source: Source, answered: &[usize]) -> Way {
        let mut near = vec![];
        for (_, clause) in rung.wanted.variables.iter().enumerate().filter(|(at, _)| !answered.contains(at)) {
            near.extend(self.checks(std::slice::from_ref(clause)));
        }
        near.extend(self.checks(&rung.left));
        let far = rung.wanted.far.iter().map(|atom| {
            let hops = atom.path[..atom.path.len() - 1].iter().map(|&hop| self.layout.column(hop)).collect();
            (hops, self.check(atom, false))
        });
        let far = far.collect();
        let except = rung.wanted.except.as_ref().map(|entity| self.operand(entity));
        let circle = rung.wanted.within.as_ref().map(|within| self.circle(within));
        let mut indexes = vec![];
        source.add_indexes(&mut indexes);
        Way { source, filter: Filter { near, far, except, circle }, indexes, serves_goal: false }
    }

    fn check(&mut self, atom: &Atom, or_next: bool) -> Check {
        let column = self.layout.column(atom.path[atom.path.len() - 1]);
        Check { column, comparison: atom.comparison, value: self.operand(&atom.value), or_next }
    }

    fn checks(&mut self, clauses: &[Clause]) -> Vec<Check> {
        let atoms =
            clauses.iter().flat_map(|clause| (1..).zip(clause).map(|(count, atom)| (atom, count < clause.len())));
        atoms.map(|(atom, or_next)| self.check(atom, or_next)).collect()
    }

    pub(super) fn tests(&mut self, constants: &[Clause]) -> Vec<Test> {
        self.checks(constants).iter().map(|check| check.bind(&[])).collect()
    }
}

impl Source {
    fn add_indexes(&self, out: &mut Vec<IndexId>) {
        match self {
            Source::Members(id)
            | Source::Group(id, _)
            | Source::Range(id, _)
            | Source::Near(id, _)
            | Source::Through(id, _) => out.push(*id),
            Source::Union(sources) => sources.iter().for_each(|source| source.add_indexes(out)),
            Source::Joined(join) => join.source.add_indexes(out),
            Source::Kin(kinship) => out.extend(kinship.parents.iter().map(|&(_, index)| index)),
            Source::Scan | Source::One(_) | Source::Set(..) | Source::Holders(..) => {}
        }
    }
}
