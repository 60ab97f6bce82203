//! Resolves the names in definitions and lays them out, with the checks that need only one pool at a time.

use indexmap::IndexMap;

use super::{
    Entry, EntryDef, EntryInfo, Feature, Fix, Grammar, GrammarError, GrammarErrorKind, Hasher, ModifierDef, Op,
    PieceDef, Place, Pool, PoolDef, PoolId, PoolInfo, Reached, Slot, SlotDef, Source, Span,
};
use crate::words::Rng;
use crate::words::fold::FoldedSet;
use crate::words::invent::{self, Inventor};

/// A check on a slot or a recall that has to wait until every pool is known.
pub(super) enum Deferred {
    Fix { place: Place, pool: PoolId, fix: Fix },
    Form { place: Place, binding: String, pool: PoolId, form: PoolId },
}

pub(super) fn lay_out(definitions: &[PoolDef]) -> (Grammar, Vec<GrammarError>, Vec<Deferred>) {
    let mut builder = Builder::default();
    for (pool, definition) in (0..).map(PoolId).zip(definitions) {
        let first = *builder.grammar.names.entry(definition.name.as_str().into()).or_insert(pool);
        if first != pool {
            builder.report(Place { pool, entry: None, piece: None }, GrammarErrorKind::DuplicatePool { first });
        }
        builder
            .grammar
            .pools
            .push(Pool { label: Rng::label(definition.luck.as_ref().unwrap_or(&definition.name)), ..Pool::default() });
    }
    for (pool, definition) in (0..).map(PoolId).zip(definitions) {
        builder.pool(pool, definition);
    }
    (builder.grammar, builder.errors, builder.deferred)
}

#[derive(Default)]
struct Builder {
    grammar: Grammar,
    errors: Vec<GrammarError>,
    deferred: Vec<Deferred>,
    scratch: String,
}

/// What is gathered while one entry is laid out.
#[derive(Default)]
struct Draft<'a> {
    /// Each binding's operation, or `None` if its pool is unknown.
    bindings: IndexMap<&'a str, Option<usize>, Hasher>,
    /// How many slots of each pool there have been.
    slots: IndexMap<PoolId, u32, Hasher>,
    /// The register of each recalled text, by the binding's operation and the form.
    registers: IndexMap<(usize, Option<PoolId>), u32, Hasher>,
    holes: u32,
    edges: Vec<(PoolId, Place)>,
    features: Vec<Reached>,
    /// A slot names no pool, so which forms the entry has is not known.
    broken: bool,
}

impl Builder {
    fn report(&mut self, place: Place, kind: GrammarErrorKind) {
        self.errors.push(GrammarError { place, kind });
    }

    fn find(&mut self, name: &str, place: Place) -> Option<PoolId> {
        let pool = self.grammar.find(name);
        if pool.is_none() {
            self.report(place, GrammarErrorKind::UnknownPool { name: name.into() });
        }
        pool
    }

    fn pool(&mut self, pool: PoolId, definition: &PoolDef) {
        let place = Place { pool, entry: None, piece: None };
        let mut info = PoolInfo {
            name: definition.name.clone(),
            avoid: FoldedSet::new(&definition.avoid),
            given: self.grammar.given.len(),
            recursive: definition.recursive,
            ..PoolInfo::default()
        };
        info.features.extend(definition.deck.then_some(Reached { place, what: Feature::Deck }));
        if definition.invent {
            // An example teaches even if it is avoided.
            info.avoid = FoldedSet::default();
        }
        if let Some(components) = &definition.distinct {
            info.features.push(Reached { place, what: Feature::Distinct });
            info.components = self.components(components, place);
        }
        let (mut live, guarded): (Vec<_>, Vec<_>) = (definition.entries.iter().enumerate())
            .filter_map(|(index, entry)| self.entry(Place { entry: Some(index), ..place }, entry, &mut info))
            .partition(|(_, entry)| entry.guard.is_none());
        live.extend(guarded);

        if definition.entries.is_empty() {
            self.report(place, GrammarErrorKind::EmptyPool);
        } else if live.is_empty() {
            self.report(place, GrammarErrorKind::NothingLeft);
        } else if live.iter().try_fold(0u64, |sum, (_, entry)| sum.checked_add(entry.weight)).is_none() {
            self.report(place, GrammarErrorKind::WeightOverflow);
        }
        let literal = live.iter().all(|(entry, _)| entry.ops.is_empty());
        if literal {
            info.avoid = FoldedSet::default();
        }
        if definition.invent && !live.is_empty() {
            info.inventor = self.inventor(definition, place).map(Box::new);
        }
        if definition.deck {
            let names = card_names(&definition.entries);
            info.cards = live.iter().map(|(_, entry)| names[entry.given as usize].clone()).collect();
        }

        let grammar = &mut self.grammar;
        let pool = &mut grammar.pools[pool.0 as usize];
        pool.entries = Span::new(grammar.entries.len(), grammar.entries.len() + live.len());
        pool.even = true;
        for &(entry, entry_info) in &live {
            if entry_info.guard.is_none() {
                pool.unguarded += 1;
                pool.weight = pool.weight.saturating_add(entry_info.weight);
                pool.even &= entry_info.weight == live[0].1.weight;
            }
            grammar.entries.push(entry);
            grammar.entry_infos.push(entry_info);
            grammar.running_weights.push(pool.weight);
        }
        pool.distinct = definition.distinct.is_some();
        (pool.deck, pool.invents) = (definition.deck, definition.invent);
        pool.plain = literal && !live.is_empty() && info.features.is_empty() && !pool.invents;
        grammar.infos.push(info);
    }

    fn inventor(&mut self, definition: &PoolDef, place: Place) -> Option<Inventor> {
        let mut examples = Vec::new();
        for (index, entry) in definition.entries.iter().enumerate() {
            let text = entry.pieces.iter().map(|piece| match piece {
                PieceDef::Literal(text) if entry.guard.is_none() => Some(text.as_str()),
                _ => None,
            });
            let fits = |text: &String| (1..=invent::LONGEST).contains(&text.trim().chars().count());
            let Some(text) = text.collect::<Option<String>>().filter(fits) else {
                self.report(Place { entry: Some(index), ..place }, GrammarErrorKind::BadExample);
                return None;
            };
            examples.push((text, entry.weight));
        }
        let inventor = Inventor::new(&examples, &definition.avoid);
        if inventor.is_none() {
            self.report(place, GrammarErrorKind::NothingToInvent);
        }
        inventor
    }

    fn components(&mut self, names: &[String], place: Place) -> Vec<PoolId> {
        let mut components = Vec::new();
        for (index, name) in names.iter().enumerate() {
            match self.grammar.find(name) {
                Some(component) => components.push(component),
                None => self.report(place, GrammarErrorKind::UnknownComponent { index, name: name.clone() }),
            }
        }
        components.sort_unstable();
        components.dedup();
        components
    }

    /// Lays an entry out. It is `None` if it can never be drawn, and then adds nothing to its pool.
    fn entry(&mut self, place: Place, definition: &EntryDef, pool: &mut PoolInfo) -> Option<(Entry, EntryInfo)> {
        let given = self.grammar.given.len() - pool.given;
        let first_op = self.grammar.ops.len();
        let mut lead = self.grammar.literals.len();
        let mut draft = Draft::default();
        draft.features.extend(definition.guard.map(|guard| Reached { place, what: Feature::Guard(guard) }));
        let mut loans = definition.loans.iter().peekable();
        for (index, piece) in definition.pieces.iter().enumerate() {
            let place = Place { piece: Some(index), ..place };
            while let Some(loan) = loans.next_if(|loan| loan.piece == index) {
                let register = self.recall(place, &loan.binding, loan.form.as_deref(), &mut draft);
                let (loans, id) = (&mut self.grammar.loans, loan.id as usize);
                loans.resize(loans.len().max(id + 1), 0);
                loans[id] = register.unwrap_or(0);
            }
            if let Some((source, modifiers)) = self.piece(place, piece, &mut draft) {
                let asked = modifiers.iter().filter_map(|modifier| match *modifier {
                    ModifierDef::BuiltIn { count, .. } => count.map(Feature::Count),
                    ModifierDef::Own(hole) => Some(Feature::Text(hole)),
                });
                draft.features.extend(asked.map(|what| Reached { place, what }));
                let grammar = &mut self.grammar;
                grammar.ops.push(Op {
                    lead: Span::new(lead, grammar.literals.len()),
                    modifiers: Span::new(grammar.modifiers.len(), grammar.modifiers.len() + modifiers.len()),
                    source,
                });
                grammar.modifiers.extend(modifiers);
                lead = grammar.literals.len();
            }
        }
        self.assign_registers(&mut draft);
        let tail = Span::new(lead, self.grammar.literals.len());
        self.grammar.given.push(tail);

        let literal = definition.pieces.iter().all(|piece| matches!(piece, PieceDef::Literal(_)));
        let avoided = literal && pool.avoid.contains(&self.grammar.literals[tail.range()], &mut self.scratch);
        if definition.weight == 0 || avoided {
            return None;
        }
        pool.edges.append(&mut draft.edges);
        pool.features.append(&mut draft.features);
        if !draft.broken {
            pool.forms.add_entry(given, draft.slots.keys().copied());
        }
        let info = EntryInfo {
            weight: definition.weight,
            guard: definition.guard,
            given: given as u32,
            registers: draft.registers.len() as u32,
            ends: true,
        };
        Some((Entry { ops: Span::new(first_op, self.grammar.ops.len()), tail }, info))
    }

    /// The operation for a piece. A literal has none, and nor has a piece with an error.
    fn piece<'a>(
        &mut self,
        place: Place,
        piece: &'a PieceDef,
        draft: &mut Draft<'a>,
    ) -> Option<(Source, &'a [ModifierDef])> {
        match piece {
            PieceDef::Literal(text) => {
                self.grammar.literals.push_str(text);
                None
            }
            PieceDef::Slot(slot) => Some((Source::Slot(self.slot(place, slot, draft)?), &slot.modifiers)),
            PieceDef::Recall { binding, form, modifiers } => {
                Some((Source::Recall { register: self.recall(place, binding, form.as_deref(), draft)? }, modifiers))
            }
            &PieceDef::Hole { hole, ref modifiers, ref draws } => {
                draft.features.push(Reached { place, what: Feature::Text(hole) });
                draft.edges.extend(draws.iter().filter_map(|name| Some((self.find(name, place)?, place))));
                draft.holes += 1;
                Some((Source::Hole { hole, position: draft.holes - 1 }, modifiers))
            }
        }
    }

    fn slot<'a>(&mut self, place: Place, slot: &'a SlotDef, draft: &mut Draft<'a>) -> Option<Slot> {
        let pool = self.find(&slot.pool, place);
        if let Some(binding) = &slot.binding {
            draft.bindings.insert(binding, pool.map(|_| self.grammar.ops.len()));
        }
        let fix = match (slot.once, slot.sticky) {
            (false, false) => Fix::Fresh,
            (true, false) => Fix::Once,
            (false, true) => Fix::Sticky,
            (true, true) => {
                self.report(place, GrammarErrorKind::OnceAndSticky);
                Fix::Fresh
            }
        };
        draft.broken |= pool.is_none();
        let pool = pool?;
        if fix != Fix::Fresh {
            draft.features.push(Reached { place, what: if slot.once { Feature::Once } else { Feature::Sticky } });
            self.deferred.push(Deferred::Fix { place, pool, fix });
        }
        if let Some((hole, draws)) = &slot.arguments {
            draft.features.push(Reached { place, what: Feature::Text(*hole) });
            draft.edges.extend(draws.iter().filter_map(|name| Some((self.find(name, place)?, place))));
        }
        draft.edges.push((pool, place));
        let count = draft.slots.entry(pool).or_default();
        let position = std::mem::replace(count, *count + 1);
        let label = self.grammar.slot_label(pool, position);
        Some(Slot {
            pool,
            label,
            fix,
            hide: slot.hide,
            arguments: slot.arguments.as_ref().map(|(hole, _)| *hole),
            first: position == 0,
            register: None,
            captures: Span::default(),
            baked: 0,
        })
    }

    fn recall(&mut self, place: Place, binding: &str, form: Option<&str>, draft: &mut Draft) -> Option<u32> {
        let Some(&op) = draft.bindings.get(binding) else {
            self.report(place, GrammarErrorKind::UnknownBinding { name: binding.into() });
            return None;
        };
        let form = match form {
            Some(name) => Some(self.find(name, place)?),
            None => None,
        };
        let op = op?;
        if let (Some(form), Source::Slot(slot)) = (form, self.grammar.ops[op].source) {
            self.deferred.push(Deferred::Form { place, binding: binding.into(), pool: slot.pool, form });
        }
        let next = draft.registers.len() as u32;
        Some(*draft.registers.entry((op, form)).or_insert(next))
    }

    /// Tells each bound slot where to keep the texts that are recalled.
    fn assign_registers(&mut self, draft: &mut Draft) {
        draft.registers.sort_unstable_keys();
        let Grammar { ops, captures, .. } = &mut self.grammar;
        for (&(op, form), &register) in &draft.registers {
            let Source::Slot(slot) = &mut ops[op].source else { continue };
            match form {
                None => slot.register = Some(register),
                Some(form) => {
                    let start = if slot.captures.is_empty() { captures.len() } else { slot.captures.start as usize };
                    captures.push((form, register));
                    slot.captures = Span::new(start, captures.len());
                }
            }
        }
    }
}

/// Each entry's text, much as it was written. Those that read the same are told apart by a count.
fn card_names(entries: &[EntryDef]) -> Vec<String> {
    let mut seen = IndexMap::<String, usize, Hasher>::default();
    let name = |entry: &EntryDef| {
        let pieces = entry.pieces.iter().map(|piece| match piece {
            PieceDef::Literal(text) => text.replace('{', "{{"),
            PieceDef::Slot(slot) => format!("{{{}}}", slot.pool),
            PieceDef::Recall { .. } | PieceDef::Hole { .. } => "{}".into(),
        });
        let name: String = pieces.collect();
        match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}{{{count}}}"),
        }
    };
    entries.iter().map(name).collect()
}
