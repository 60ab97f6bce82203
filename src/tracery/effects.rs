//! Finds which variables each symbol reads and leaves set, and reports recursion and undefined symbols.

use std::ops::{BitAnd, BitOr, Not};

use super::rule::{Grammar, Node, Rule};
use super::{MAX_DEPTH, MAX_VARIABLES, Report};

/// A set of the grammar's variables.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Variables([u128; MAX_VARIABLES / 128]);

impl Variables {
    pub(super) fn of(variable: usize) -> Self {
        let mut set = Self::default();
        set.0[variable / 128] = 1 << (variable % 128);
        set
    }

    pub(super) fn has(self, variable: usize) -> bool {
        self.0[variable / 128] >> (variable % 128) & 1 == 1
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// The union.
impl FromIterator<Self> for Variables {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

impl BitOr for Variables {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for Variables {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl Not for Variables {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|bits| !bits))
    }
}

/// What expanding a symbol does, with all that it expands in turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    /// What it may read before it has set it.
    pub(super) reads: Variables,
    /// What it may leave changed.
    pub(super) changes: Variables,
    /// What it always leaves set.
    sets: Variables,
    /// How deep symbols and actions nest in it.
    height: usize,
}

pub(super) struct Analysis {
    /// By symbol.
    pub(super) effects: Vec<Effects>,
    /// The symbols, each after those that it expands.
    pub(super) order: Vec<usize>,
    /// Whether any rule expands the symbol.
    pub(super) is_used: Vec<bool>,
}

impl Analysis {
    /// Every variable that `node` may read.
    pub(super) fn reads(&self, grammar: &Grammar, node: &Node) -> Variables {
        match node {
            Node::Pop(variable) => Variables::of(*variable),
            Node::Read { name, .. } => {
                let inside = grammar.symbols.get_index_of(name).map(|symbol| self.effects[symbol].reads);
                inside.unwrap_or_default() | grammar.variables.get_index_of(name).map(Variables::of).unwrap_or_default()
            }
            _ => node.rules().iter().flatten().map(|node| self.reads(grammar, node)).collect(),
        }
    }
}

pub(super) fn analyse(grammar: &Grammar, report: &mut Report) -> Analysis {
    let count = grammar.symbols.len();
    let mut search = Search {
        grammar,
        report,
        popped: grammar.symbols.values().flatten().flatten().map(popped).collect(),
        done: vec![false; count],
        path: Vec::new(),
        too_deep: false,
        found: Analysis { effects: vec![Effects::default(); count], order: Vec::new(), is_used: vec![false; count] },
    };
    for symbol in 0..count {
        search.symbol(symbol, 0);
        if search.too_deep {
            let message = format!("its symbols and actions nest deeper than the limit of {MAX_DEPTH}");
            search.report.error(grammar.name(symbol), message);
            break;
        }
    }
    search.found
}

fn popped(node: &Node) -> Variables {
    match node {
        Node::Pop(variable) => Variables::of(*variable),
        _ => node.rules().iter().flatten().map(popped).collect(),
    }
}

struct Search<'a> {
    grammar: &'a Grammar,
    report: &'a mut Report,
    /// What some `POP` may unset, and so is never sure to be set.
    popped: Variables,
    done: Vec<bool>,
    /// The symbols being expanded, outermost first.
    path: Vec<usize>,
    too_deep: bool,
    found: Analysis,
}

impl Search<'_> {
    fn symbol(&mut self, symbol: usize, depth: usize) -> Effects {
        if self.done[symbol] {
            return self.found.effects[symbol];
        }
        if let Some(start) = self.path.iter().position(|&outer| outer == symbol) {
            let cycle: Vec<_> =
                self.path[start..].iter().chain([&symbol]).map(|&symbol| self.grammar.name(symbol)).collect();
            let advice = "give each level a symbol of its own, the last of which stops";
            let message = format!("tables cannot have recursion ({}); {advice}", cycle.join(" -> "));
            self.report.error(self.grammar.name(symbol), message);
            // One cycle for each symbol is enough.
            self.done[symbol] = true;
        } else {
            self.path.push(symbol);
            let mut all = Effects { sets: !Variables::default(), ..Effects::default() };
            for rule in &self.grammar.symbols[symbol] {
                let mut one = Effects::default();
                self.rule(rule, &mut one, depth + 1, depth);
                all.reads = all.reads | one.reads;
                all.changes = all.changes | one.changes;
                all.sets = all.sets & one.sets;
                all.height = all.height.max(one.height);
            }
            self.path.pop();
            self.done[symbol] = true;
            self.found.effects[symbol] = all;
            self.found.order.push(symbol);
        }
        self.found.effects[symbol]
    }

    /// Adds a rule at `depth` to the effects so far of a symbol that was reached at depth `base`.
    fn rule(&mut self, rule: &Rule, effects: &mut Effects, depth: usize, base: usize) {
        self.too_deep |= depth > MAX_DEPTH;
        if self.too_deep {
            return;
        }
        effects.height = effects.height.max(depth - base);
        for node in rule {
            match node {
                Node::Text(_) => {}
                Node::Read { name, .. } => self.read(name, effects, depth, base),
                Node::Silent(rule) => self.rule(rule, effects, depth + 1, base),
                Node::Push { variable, rules } => {
                    rules.iter().for_each(|rule| self.rule(rule, effects, depth + 1, base));
                    effects.sets = (effects.sets | Variables::of(*variable)) & !self.popped;
                    effects.changes = effects.changes | Variables::of(*variable);
                }
                Node::Pop(variable) => {
                    effects.reads = effects.reads | Variables::of(*variable);
                    effects.changes = effects.changes | Variables::of(*variable);
                }
                Node::Scope(rule) => {
                    let undone: Variables = rule.iter().filter_map(Node::pushed).map(Variables::of).collect();
                    let set_before = effects.sets;
                    self.rule(rule, effects, depth + 1, base);
                    // They still count as changes, since the undo may pop a later push instead.
                    effects.sets = set_before | (effects.sets & !undone);
                }
            }
        }
    }

    fn read(&mut self, name: &str, effects: &mut Effects, depth: usize, base: usize) {
        let variable = self.grammar.variables.get_index_of(name);
        if let Some(variable) = variable {
            if effects.sets.has(variable) {
                return;
            }
            effects.reads = effects.reads | Variables::of(variable);
        }
        let Some(symbol) = self.grammar.symbols.get_index_of(name) else {
            if let (None, Some(&reader)) = (variable, self.path.last()) {
                let message = format!("`#{name}#` is not defined, so it prints as (({name})), as it does in Tracery");
                self.report.warn(self.grammar.name(reader), message);
            }
            return;
        };
        self.found.is_used[symbol] = true;
        let inner = self.symbol(symbol, depth);
        self.too_deep |= depth + inner.height > MAX_DEPTH;
        effects.height = effects.height.max(depth - base + inner.height);
        effects.reads = effects.reads | (inner.reads & !effects.sets);
        effects.changes = effects.changes | inner.changes;
        // Where a variable of its name is set, the symbol is not expanded.
        if variable.is_none() {
            effects.sets = effects.sets | inner.sets;
        }
    }
}
