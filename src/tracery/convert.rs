//! Makes a table of each symbol. A variable that it reads is a parameter, and one that it leaves set is a form.
//!
//! What one table takes and gives depends on those around it. So each is written again whenever a neighbour has
//! learnt something, until none does.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::layout::{Piece, quoted, string};
use super::modifiers::Modifier;
use super::names::Names;
use super::rule::{Grammar, Node, Rule};
use super::{Map, Report, Set};

/// What a variable may hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Text,
    /// Nothing, and no symbol has its name. It is passed as the text that Tracery prints then.
    Missing,
    /// The rules of this table, from which each read draws. It is passed as the table's name in double parentheses.
    Rules(usize),
    /// What it held when the table was drawn.
    Same,
}

type Kinds = BTreeSet<Kind>;

/// A push that is in force within a rule.
#[derive(Clone)]
enum Value {
    Literal(Rc<str>),
    /// An expression that gives the text.
    Bound(Rc<str>),
    Rules(usize),
    /// Whatever a draw from this table left, which is bound to this name.
    Left(usize, Rc<str>),
}

/// One for each symbol, and then for each variable one that reads it when it may hold rules.
#[derive(Default)]
pub(super) struct Table {
    pub(super) name: String,
    /// Each as it is written, with its weight.
    pub(super) entries: Map<String, u64>,
    /// The tables that each rule draws.
    pub(super) draws: Vec<Vec<usize>>,
    pub(super) parameters: BTreeSet<usize>,
    /// It can be drawn with no variable set.
    is_start: bool,
    callers: Set<usize>,
    /// The variables that it asks about, with what they may hold.
    enters: BTreeMap<usize, Kinds>,
    /// The variables that it may set, with what they may hold afterwards.
    leaves: BTreeMap<usize, Kinds>,
    /// Those of them that a caller reads.
    results: BTreeSet<usize>,
    warnings: Vec<String>,
    is_queued: bool,
}

/// What a story is written from.
pub(super) struct Converted {
    pub(super) tables: Vec<Table>,
    pub(super) variables: Vec<String>,
    /// The tables that only give the text that they are given, by the variable whose form each is. The one with none
    /// is for binding a text.
    pub(super) keepers: Map<Option<usize>, String>,
    pub(super) functions: Map<Modifier, String>,
    /// If `origin` has parameters it has another name too, and this is the entry of the table that draws it.
    pub(super) origin: Option<String>,
}

/// Gives `None` if that takes more than `budget`, which is roughly in bytes written.
pub(super) fn convert(grammar: &Grammar, budget: usize, report: &mut Report) -> Option<Converted> {
    let mut names = Names::default();
    let mut tables = names.give_all(grammar.symbols.keys());
    let variables = Names::of_variables().give_all(grammar.variables.iter());
    tables.extend(variables.iter().map(|name| names.give(&format!("current_{name}"), &Names::default())));
    let tables = tables.into_iter().map(|name| Table { name, ..Table::default() }).collect();
    let made = Converted { tables, variables, keepers: Map::default(), functions: Map::default(), origin: None };
    let mut this = Converter {
        grammar,
        names,
        made,
        queue: VecDeque::new(),
        chains: Map::default(),
        budget,
        at: 0,
        entry: Entry::default(),
    };

    let origin = grammar.symbols.get_index_of("origin");
    let read: Set<_> = grammar.symbols.values().flatten().flat_map(|rule| Node::names_read(rule)).collect();
    let (unread, others): (Vec<_>, Vec<_>) = grammar.written().partition(|&it| !read.contains(grammar.name(it)));
    for start in origin.into_iter().chain(unread).chain(others) {
        let table = &mut this.made.tables[start];
        if table.entries.is_empty() {
            table.is_start = true;
            this.revisit(start);
            this.settle()?;
        }
    }
    if let Some(origin) = origin.filter(|&origin| !this.made.tables[origin].parameters.is_empty()) {
        this.wrap(origin);
    }
    // Once more, now that all names are known, and to forget what only the early drafts needed.
    (this.made.keepers, this.made.functions, this.chains) = Default::default();
    this.names = Names::holding(this.made.tables.iter().map(|table| &*table.name).chain(["origin"]));
    for table in 0..this.made.tables.len() {
        if !this.made.tables[table].entries.is_empty() {
            this.revisit(table);
        }
    }
    this.settle()?;
    for (symbol, table) in this.made.tables.iter().enumerate() {
        table.warnings.iter().for_each(|warning| report.warn(grammar.owner(symbol), warning));
    }
    Some(this.made)
}

/// The entry that is being written.
#[derive(Default)]
struct Entry {
    /// Its own pieces, and then those of each action that is open.
    pieces: Vec<Vec<Piece>>,
    pushes: Map<usize, Vec<Value>>,
    bindings: Names,
    draws: Vec<usize>,
}

struct Converter<'a> {
    grammar: &'a Grammar,
    names: Names,
    made: Converted,
    queue: VecDeque<usize>,
    /// How modifiers are written after a draw from a table, which takes a look at all its rules.
    chains: Map<(Option<usize>, Vec<Modifier>), String>,
    budget: usize,
    /// The table that is being written.
    at: usize,
    entry: Entry,
}

impl Converter<'_> {
    fn revisit(&mut self, table: usize) {
        if !std::mem::replace(&mut self.made.tables[table].is_queued, true) {
            self.queue.push_back(table);
        }
    }

    fn settle(&mut self) -> Option<()> {
        while let Some(at) = self.queue.pop_front() {
            let facts = |table: &Table| (table.enters.len(), table.parameters.len(), table.leaves.clone());
            let table = &mut self.made.tables[at];
            let before = facts(table);
            (table.is_queued, table.entries, table.draws, table.warnings) = Default::default();
            self.at = at;
            match self.grammar.symbols.get_index(at) {
                Some((_, rules)) => self.symbol(rules),
                None => self.reader(at - self.grammar.symbols.len()),
            }
            (self.budget > 0).then_some(())?;
            if facts(&self.made.tables[at]) != before {
                self.made.tables[at].callers.clone().into_iter().for_each(|caller| self.revisit(caller));
            }
        }
        Some(())
    }

    fn wrap(&mut self, origin: usize) {
        self.made.tables[origin].name = self.names.give("origin", &Names::default());
        let Table { name, parameters, .. } = &self.made.tables[origin];
        let unset: Vec<_> = parameters.iter().map(|&variable| self.marker(variable, self.unset(variable))).collect();
        self.made.origin = Some(format!("'{{{name}({})}}'", unset.join(", ")));
    }

    fn symbol(&mut self, rules: &[Rule]) {
        let mut set = BTreeMap::<usize, usize>::new();
        for rule in rules {
            self.begin();
            self.rule(rule);
            for (variable, pushes) in self.entry.pushes.clone().into_iter().filter(|(_, pushes)| !pushes.is_empty()) {
                let kinds = self.kinds(variable, &pushes);
                self.table().leaves.entry(variable).or_default().extend(kinds);
                *set.entry(variable).or_default() += 1;
            }
            self.end("");
        }
        for (variable, _) in set.into_iter().filter(|&(_, count)| count < rules.len()) {
            self.table().leaves.entry(variable).or_default().insert(Kind::Same);
        }
    }

    /// An entry for each table that the variable may stand for, and one for text.
    fn reader(&mut self, variable: usize) {
        let (name, mut others) = (self.given(variable), Vec::new());
        let mut leaves = Vec::new();
        for kind in self.entering(variable) {
            let Kind::Rules(table) = kind else { continue };
            let marker = self.marker(variable, kind);
            self.begin();
            self.draw(table, &[]);
            leaves.extend(self.entry.pushes.clone());
            self.end(&format!(" if {name} = {marker}"));
            others.push(format!("{name} != {marker}"));
        }
        for (variable, pushes) in leaves {
            let kinds = self.kinds(variable, &pushes);
            self.table().leaves.entry(variable).or_default().extend(kinds.into_iter().chain([Kind::Same]));
        }
        self.begin();
        self.print(Piece::Hole(name));
        self.end(&format!(" if {}", others.join(" and ")));
    }

    fn table(&mut self) -> &mut Table {
        &mut self.made.tables[self.at]
    }

    fn begin(&mut self) {
        self.entry = Entry { pieces: vec![Vec::new()], ..Entry::default() };
    }

    fn end(&mut self, guard: &str) {
        for variable in self.table().results.clone() {
            let (value, keeper) = (self.value(variable), self.keeper(Some(variable)));
            self.entry.pieces[0].push(Piece::Hole(format!("{keeper}({value})|hide")));
        }
        let (entry, draws) = (string(&self.entry.pieces[0]) + guard, std::mem::take(&mut self.entry.draws));
        self.spend(entry.len());
        *self.table().entries.entry(entry).or_default() += 1;
        self.table().draws.push(draws);
    }

    fn spend(&mut self, bytes: usize) {
        self.budget = self.budget.saturating_sub(bytes + 8);
    }

    fn rule(&mut self, rule: &[Node]) {
        for node in rule {
            match node {
                _ if self.budget == 0 => return,
                Node::Text(text) => self.print(Piece::Text(Rc::clone(text))),
                Node::Read { name, modifiers } => self.read(name, modifiers),
                Node::Push { variable, rule } => {
                    let value = self.finish(*variable, rule);
                    self.entry.pushes.entry(*variable).or_default().push(value);
                }
                Node::Offer { variable, symbol } => {
                    let table = self.grammar.symbols.get_index_of(symbol).expect("the parser has added it");
                    self.entry.pushes.entry(*variable).or_default().push(Value::Rules(table));
                }
                Node::Pop(variable) => self.pop(*variable),
                Node::Scope(rule) => {
                    self.rule(rule);
                    rule.iter().filter_map(Node::pushed).for_each(|variable| self.pop(variable));
                }
                Node::Silent(rule) => drop(self.aside(rule)),
            }
        }
    }

    fn print(&mut self, piece: Piece) {
        self.spend(match &piece {
            Piece::Text(text) => text.len(),
            Piece::Draw(code) | Piece::Hole(code) => code.len(),
        });
        self.entry.pieces.last_mut().expect("an entry has begun").push(piece);
    }

    /// The pieces of a rule that is expanded and not printed.
    fn aside(&mut self, rule: &[Node]) -> Vec<Piece> {
        self.entry.pieces.push(Vec::new());
        self.rule(rule);
        self.entry.pieces.pop().unwrap_or_default()
    }

    /// Expands the rule of an action, so that each read gives the same text.
    fn finish(&mut self, variable: usize, rule: &[Node]) -> Value {
        let draw = match &self.aside(rule)[..] {
            [] => return Value::Literal("".into()),
            [Piece::Text(text)] => return Value::Literal(Rc::clone(text)),
            [Piece::Hole(code)] if !code.contains('|') => return Value::Bound(code.as_str().into()),
            [Piece::Draw(code)] if !code.contains('|') => code.clone(),
            pieces => format!("{}({})", self.keeper(None), string(pieces)),
        };
        let binding = self.entry.bindings.give(&self.made.variables[variable], &self.names);
        self.entry.pieces[0].push(Piece::Hole(format!("{binding}={draw}|hide")));
        Value::Bound(binding.into())
    }

    fn pop(&mut self, variable: usize) {
        let problem = match self.entry.pushes.get_mut(&variable).and_then(Vec::pop) {
            None => "is left out, since it has no push in its own rule to undo",
            Some(Value::Left(..)) => "takes back all that the last symbol to set it did, which may be more or less",
            Some(_) => return,
        };
        let warning = format!("`[{}:POP]` {problem}", Grammar::shown(&self.grammar.variables[variable]));
        self.table().warnings.push(warning);
    }

    fn read(&mut self, name: &str, modifiers: &[Modifier]) {
        let Some(variable) = self.grammar.variables.get_index_of(name) else {
            if let Some(symbol) = self.grammar.symbols.get_index_of(name) {
                return self.draw(symbol, modifiers);
            }
            let warning = format!("`#{name}#` is not defined, so it prints as (({name})), as it does in Tracery");
            self.table().warnings.push(warning);
            return self.literal(&format!("(({name}))"), modifiers);
        };
        let kinds = Vec::from_iter(self.held(variable));
        if kinds.contains(&Kind::Missing) {
            let warning =
                format!("`#{name}#` may be read before it is set, and then prints as (({name})), as in Tracery");
            self.table().warnings.push(warning);
        }
        match (&kinds[..], self.entry.pushes.get(&variable).and_then(|pushes| pushes.last()).cloned()) {
            // Nothing is known of it yet.
            ([], _) => {}
            (_, Some(Value::Literal(text))) => self.literal(&text, modifiers),
            ([Kind::Missing], _) => self.literal(&format!("(({name}))"), modifiers),
            (&[Kind::Rules(table)], _) => self.draw(table, modifiers),
            ([.., Kind::Rules(_)], _) => self.draw(self.grammar.symbols.len() + variable, modifiers),
            _ => {
                let code = self.value(variable) + &self.modifiers(modifiers, None);
                self.print(Piece::Hole(code));
            }
        }
    }

    fn literal(&mut self, text: &str, modifiers: &[Modifier]) {
        let text = self.modified(text, modifiers);
        self.print(Piece::Text(text.into()));
    }

    fn modified(&mut self, text: &str, modifiers: &[Modifier]) -> String {
        let mut text = text.to_owned();
        for modifier in modifiers {
            self.spend(text.len() * if let Modifier::Replace(_, new) = modifier { new.len().max(1) } else { 1 });
            text = if self.budget == 0 { String::new() } else { modifier.apply(&text) };
        }
        text
    }

    fn draw(&mut self, table: usize, modifiers: &[Modifier]) {
        self.entry.draws.push(table);
        if self.made.tables[table].callers.insert(self.at) && self.made.tables[table].entries.is_empty() {
            self.revisit(table);
        }
        for variable in Vec::from_iter(self.made.tables[table].enters.keys().copied()) {
            let kinds = self.held(variable);
            let known = self.made.tables[table].enters.entry(variable).or_default();
            if !known.is_superset(&kinds) {
                known.extend(kinds);
                self.revisit(table);
            }
        }
        let parameters = self.made.tables[table].parameters.clone();
        let arguments: Vec<_> = parameters.into_iter().map(|variable| self.value(variable)).collect();
        let modifiers = self.modifiers(modifiers, Some(table));
        let Table { name, leaves, results, .. } = &self.made.tables[table];
        let draw = if arguments.is_empty() { name.clone() } else { format!("{name}({})", arguments.join(", ")) };
        let (is_read, changed) = (!results.is_empty(), leaves.len());
        let binding: Rc<str> = if is_read { self.entry.bindings.give(name, &self.names) } else { String::new() }.into();
        for &variable in leaves.keys() {
            self.entry.pushes.entry(variable).or_default().push(Value::Left(table, Rc::clone(&binding)));
        }
        self.spend(32 * changed);
        if !is_read {
            self.print(Piece::Draw(draw + &modifiers));
        } else if self.entry.pieces.len() == 1 {
            self.print(Piece::Hole(format!("{binding}={draw}{modifiers}")));
        } else {
            self.entry.pieces[0].push(Piece::Hole(format!("{binding}={draw}|hide")));
            self.print(Piece::Hole(format!("{binding}{modifiers}")));
        }
    }

    /// The modifiers as a hole has them, after a draw from that table or after any text.
    fn modifiers(&mut self, modifiers: &[Modifier], table: Option<usize>) -> String {
        let key = (table.filter(|_| !modifiers.is_empty()), modifiers.to_vec());
        if let Some(written) = self.chains.get(&key) {
            return written.clone();
        }
        let mut texts = key.0.and_then(|table| self.grammar.literals(table));
        let mut written = String::new();
        for modifier in modifiers {
            written.push('|');
            written += modifier.built_in(texts.as_deref()).unwrap_or_else(|| {
                let name = || self.names.give(modifier.name(), &Names::default());
                self.made.functions.entry(modifier.clone()).or_insert_with(name)
            });
            for text in texts.iter_mut().flatten() {
                *text = self.modified(text, std::slice::from_ref(modifier));
            }
        }
        self.chains.insert(key, written.clone());
        written
    }

    fn keeper(&mut self, variable: Option<usize>) -> String {
        let wanted = variable.map_or("kept".into(), |variable| format!("new_{}", self.made.variables[variable]));
        self.made.keepers.entry(variable).or_insert_with(|| self.names.give(&wanted, &Names::default())).clone()
    }

    fn unset(&self, variable: usize) -> Kind {
        self.grammar.symbols.get_index_of(&self.grammar.variables[variable]).map_or(Kind::Missing, Kind::Rules)
    }

    fn marker(&self, variable: usize, kind: Kind) -> String {
        match kind {
            Kind::Rules(table) if kind != self.unset(variable) => format!("'(({}))'", self.made.tables[table].name),
            _ => quoted(&format!("(({}))", Grammar::shown(&self.grammar.variables[variable]))),
        }
    }

    /// What a variable may hold when this table is drawn.
    fn entering(&mut self, variable: usize) -> Kinds {
        let unset = Some(self.unset(variable)).filter(|_| self.table().is_start);
        self.table().enters.entry(variable).or_insert_with(|| unset.into_iter().collect()).clone()
    }

    /// What a variable may hold after these pushes.
    fn kinds(&mut self, variable: usize, pushes: &[Value]) -> Kinds {
        let mut kinds = Kinds::new();
        for push in pushes.iter().rev() {
            self.spend(0);
            match *push {
                Value::Literal(_) | Value::Bound(_) => kinds.extend([Kind::Text]),
                Value::Rules(table) => kinds.extend([Kind::Rules(table)]),
                Value::Left(table, _) => kinds.extend(&self.made.tables[table].leaves[&variable]),
            }
            if !kinds.remove(&Kind::Same) {
                return kinds;
            }
        }
        kinds.insert(Kind::Same);
        kinds
    }

    /// What a variable may hold here.
    fn held(&mut self, variable: usize) -> Kinds {
        let mut kinds = self.kinds(variable, &self.entry.pushes.get(&variable).cloned().unwrap_or_default());
        if kinds.remove(&Kind::Same) {
            kinds.extend(self.entering(variable));
        }
        kinds
    }

    /// An expression for what a variable holds here.
    fn value(&mut self, variable: usize) -> String {
        match self.entry.pushes.get(&variable).and_then(|pushes| pushes.last()).cloned() {
            Some(Value::Literal(text)) => quoted(&text),
            Some(Value::Bound(code)) => code.to_string(),
            Some(Value::Rules(table)) => self.marker(variable, Kind::Rules(table)),
            Some(Value::Left(table, binding)) => {
                if self.made.tables[table].results.insert(variable) {
                    let callers = self.made.tables[table].callers.clone();
                    callers.into_iter().chain([table]).for_each(|table| self.revisit(table));
                }
                format!("{binding}.{}", self.keeper(Some(variable)))
            }
            None => match Vec::from_iter(self.entering(variable))[..] {
                [] => String::new(),
                [kind @ (Kind::Missing | Kind::Rules(_))] => self.marker(variable, kind),
                _ => self.given(variable),
            },
        }
    }

    fn given(&mut self, variable: usize) -> String {
        self.table().parameters.insert(variable);
        format!("${}", self.made.variables[variable])
    }
}
