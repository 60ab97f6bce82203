//! Makes a table of each symbol by following its rules with the variables that their actions set.
//!
//! A symbol that reads nothing now set, and sets nothing read later, stays a slot. Any other is written into the
//! entry that uses it, once for each of its rules.

use std::rc::Rc;

use super::effects::{Analysis, Variables};
use super::entry::{self, Binding, Entries, Odds, Piece, Source, Table};
use super::rule::{Grammar, Node, Rule};
use super::{MAX_ENTRIES, Map, Report};
use crate::words::Modifier;

/// The texts that a push made. They hold no fresh draw, so each reads the same every time.
type Value = Rc<[Rc<[Piece]>]>;

/// The pushes in force, oldest first, each with its variable.
type Stack = Rc<Vec<(usize, Value)>>;

/// One way that an expansion can go.
#[derive(Clone)]
struct Outcome {
    odds: Odds,
    pieces: Vec<Piece>,
    stack: Stack,
}

impl Outcome {
    fn certain(pieces: Vec<Piece>, stack: &Stack) -> Vec<Self> {
        vec![Self { odds: Odds::CERTAIN, pieces, stack: Rc::clone(stack) }]
    }
}

/// The limit that a symbol has passed.
enum TooLarge {
    Entries,
    Growth,
}

type Outcomes = Result<Vec<Outcome>, TooLarge>;

/// The tables of the symbols, by index, and then the helper tables.
pub(super) fn convert(grammar: &Grammar, analysis: &Analysis, budget: usize, report: &mut Report) -> Vec<Table> {
    let tables = (0..grammar.symbols.len()).map(|symbol| Table { symbol, ..Table::default() }).collect();
    let mut converter =
        Converter { grammar, analysis, report, tables, helpers: Map::default(), symbol: 0, bindings: 0, budget };
    for &symbol in &analysis.order {
        converter.symbol = symbol;
        match converter.rules(&grammar.symbols[symbol], &Stack::default(), Variables::default()) {
            Ok(outcomes) => {
                let entries = converter.weigh(outcomes);
                converter.tables[symbol] = converter.table(entries, None);
            }
            Err(limit) => {
                let size = match limit {
                    TooLarge::Entries => format!("more than the limit of {MAX_ENTRIES} entries"),
                    TooLarge::Growth => "more text than the limit for a grammar of this size".to_owned(),
                };
                let message = format!(
                    "a binding lasts for one entry, and writing out the symbols that share its actions takes {size}; \
                     move each action into the rule that reads it, or read it in fewer symbols"
                );
                converter.report.error(grammar.name(symbol), message);
                break;
            }
        }
    }
    converter.tables
}

struct Converter<'a> {
    grammar: &'a Grammar,
    analysis: &'a Analysis,
    report: &'a mut Report,
    tables: Vec<Table>,
    /// Each helper table by its entries, so that it is written once.
    helpers: Map<Entries, usize>,
    /// The symbol whose table is being made.
    symbol: usize,
    bindings: usize,
    budget: usize,
}

// Each expansion takes the pushes in force, and `live`: the variables that may be read after it.
impl Converter<'_> {
    /// One of `rules`, each as likely as the next.
    fn rules(&mut self, rules: &[Rule], stack: &Stack, live: Variables) -> Outcomes {
        let mut all = Vec::new();
        for rule in rules {
            for outcome in self.rule(rule, stack, live)? {
                all.push(Outcome { odds: outcome.odds.and(Odds::one_in(rules.len())), ..outcome });
            }
            if all.len() > MAX_ENTRIES + rules.len() {
                return Err(TooLarge::Entries);
            }
        }
        Ok(all)
    }

    fn rule(&mut self, rule: &Rule, stack: &Stack, live: Variables) -> Outcomes {
        let mut live_after = vec![live; rule.len()];
        for at in (1..rule.len()).rev() {
            live_after[at - 1] = live_after[at] | self.analysis.reads(self.grammar, &rule[at]);
        }
        let mut outcomes = Outcome::certain(Vec::new(), stack);
        for (node, live) in rule.iter().zip(live_after) {
            outcomes = self.then(outcomes, |this, stack| this.node(node, stack, live))?;
        }
        Ok(outcomes)
    }

    /// Follows each outcome with each of those that `next` gives for it.
    fn then(&mut self, outcomes: Vec<Outcome>, mut next: impl FnMut(&mut Self, &Stack) -> Outcomes) -> Outcomes {
        let mut all = Vec::new();
        for mut before in outcomes {
            let mut afters = next(self, &before.stack)?.into_iter().peekable();
            while let Some(after) = afters.next() {
                let is_last = afters.peek().is_none();
                let copied = if is_last { &[][..] } else { &before.pieces };
                self.spend(16 + copied.iter().chain(&after.pieces).map(Piece::size).sum::<usize>())?;
                let mut pieces = if is_last { std::mem::take(&mut before.pieces) } else { before.pieces.clone() };
                pieces.extend(after.pieces);
                all.push(Outcome { odds: before.odds.and(after.odds), pieces, stack: after.stack });
            }
            if all.len() > MAX_ENTRIES {
                return Err(TooLarge::Entries);
            }
        }
        Ok(all)
    }

    fn node(&mut self, node: &Node, stack: &Stack, live: Variables) -> Outcomes {
        match node {
            Node::Text(text) => Ok(Outcome::certain(vec![Piece::Text(Rc::clone(text))], stack)),
            Node::Read { name, modifiers } => self.read(name, modifiers, stack, live),
            Node::Push { variable, rules } => {
                let live = live | self.analysis.reads(self.grammar, node);
                self.push(*variable, rules, stack, live)
            }
            Node::Pop(variable) => Ok(Outcome::certain(Vec::new(), &self.pop(*variable, stack)?)),
            Node::Silent(rule) => {
                let outcomes = self.rule(rule, stack, live)?;
                Ok(outcomes.into_iter().map(|outcome| Outcome { pieces: Vec::new(), ..outcome }).collect())
            }
            Node::Scope(rule) => {
                let mut outcomes = self.rule(rule, stack, live)?;
                for variable in rule.iter().filter_map(Node::pushed) {
                    for outcome in &mut outcomes {
                        outcome.stack = self.pop(variable, &outcome.stack)?;
                    }
                }
                Ok(outcomes)
            }
        }
    }

    fn read(&mut self, name: &str, modifiers: &[Modifier], stack: &Stack, live: Variables) -> Outcomes {
        self.spend(stack.len())?;
        let variable = self.grammar.variables.get_index_of(name);
        let value = stack.iter().rfind(|push| Some(push.0) == variable);
        let mut outcomes = match (value, self.grammar.symbols.get_index_of(name), variable) {
            (Some((_, value)), _, _) => {
                self.spend(value.iter().map(|text| 16 + text.iter().map(Piece::size).sum::<usize>()).sum())?;
                let odds = Odds::one_in(value.len());
                let choices = value.iter().map(|text| Outcome { odds, pieces: text.to_vec(), stack: Rc::clone(stack) });
                self.gather(choices.collect(), self.bindings, stack, false, format!("{name}_choice"))
            }
            (None, Some(symbol), _) => self.expand(symbol, !modifiers.is_empty(), stack, live)?,
            (None, None, Some(variable)) => {
                Outcome::certain(vec![Piece::Slot(Source::Context(variable), Vec::new())], stack)
            }
            (None, None, None) => return Ok(Outcome::certain(vec![Piece::Text(format!("(({name}))").into())], stack)),
        };
        for outcome in &mut outcomes {
            for &modifier in modifiers {
                self.spend(outcome.pieces.iter().map(Piece::size).sum())?;
                if !entry::modify(&mut outcome.pieces, modifier, &self.tables) {
                    let modifier = modifier.name();
                    self.warn(format!("`#{name}#` is written out in parts, so `{modifier}` may miss a word of it"));
                }
            }
        }
        Ok(outcomes)
    }

    fn expand(&mut self, symbol: usize, is_modified: bool, stack: &Stack, live: Variables) -> Outcomes {
        let effects = &self.analysis.effects[symbol];
        let changes_matter = !(effects.changes & live).is_empty();
        if !changes_matter && !stack.iter().any(|push| effects.reads.has(push.0)) {
            return Ok(Outcome::certain(vec![Piece::draw(symbol)], stack));
        }
        let older_bindings = self.bindings;
        let mut outcomes = self.rules(&self.grammar.symbols[symbol], stack, live)?;
        if !changes_matter {
            outcomes.iter_mut().for_each(|outcome| outcome.stack = Rc::clone(stack));
        }
        Ok(self.gather(outcomes, older_bindings, stack, is_modified, format!("{}_part", self.grammar.name(symbol))))
    }

    /// Moves the outcomes that need nothing from their entry into one helper table, so that they do not multiply.
    /// A single one moves only if it has several pieces and a modifier is to see them as a whole.
    fn gather(&mut self, all: Vec<Outcome>, older: usize, stack: &Stack, modified: bool, name: String) -> Vec<Outcome> {
        let is_free = |outcome: &Outcome| {
            Rc::ptr_eq(&outcome.stack, stack) && outcome.pieces.iter().filter_map(Piece::binding).all(|b| b.id >= older)
        };
        let weight = |outcome: &Outcome| if modified { outcome.pieces.len().max(1) } else { 1 };
        if all.iter().filter(|outcome| is_free(outcome)).map(weight).sum::<usize>() < 2 {
            return all;
        }
        let (free, mut rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_free);
        let sum = free.iter().map(|outcome| outcome.odds).reduce(Odds::or);
        let odds = sum.filter(|_| !rest.is_empty()).unwrap_or(Odds::CERTAIN);
        rest.push(Outcome { odds, pieces: vec![Piece::draw(self.helper(free, name))], stack: Rc::clone(stack) });
        rest
    }

    fn push(&mut self, variable: usize, rules: &[Rule], stack: &Stack, live: Variables) -> Outcomes {
        // Each way that the rules so far can go, with their texts.
        let mut ways = vec![(Odds::CERTAIN, Vec::new(), Rc::clone(stack))];
        for rule in rules {
            for (odds, mut texts, stack) in std::mem::take(&mut ways) {
                let older_bindings = self.bindings;
                let outcomes = self.rule(rule, &stack, live)?;
                let has_draw = |outcome: &Outcome| {
                    outcome.pieces.iter().any(|piece| matches!(piece, Piece::Slot(Source::Draw(_), _)))
                };
                let (as_a_whole, name) = (outcomes.iter().any(has_draw), &self.grammar.variables[variable]);
                let mut outcomes = self.gather(outcomes, older_bindings, &stack, as_a_whole, format!("{name}_value"));
                while let Some(outcome) = outcomes.pop() {
                    let mut texts: Vec<Rc<[Piece]>> = if outcomes.is_empty() {
                        std::mem::take(&mut texts)
                    } else {
                        self.spend(16 * texts.len())?;
                        texts.clone()
                    };
                    texts.push(outcome.pieces.into_iter().map(|piece| self.bind(piece, variable)).collect());
                    ways.push((odds.and(outcome.odds), texts, outcome.stack));
                }
                if ways.len() > MAX_ENTRIES {
                    return Err(TooLarge::Entries);
                }
            }
        }
        let mut outcomes = Vec::new();
        for (odds, texts, mut stack) in ways.into_iter().rev() {
            self.spend(24 * (stack.len() + texts.len()))?;
            Rc::make_mut(&mut stack).push((variable, texts.into()));
            outcomes.push(Outcome { odds, pieces: Vec::new(), stack });
        }
        Ok(outcomes)
    }

    /// Turns a fresh draw into the recall of a new binding.
    fn bind(&mut self, piece: Piece, variable: usize) -> Piece {
        let Piece::Slot(Source::Draw(table), modifiers) = piece else { return piece };
        self.bindings += 1;
        Piece::Slot(Source::Recall(Binding { id: self.bindings - 1, variable, table }), modifiers)
    }

    fn pop(&mut self, variable: usize, stack: &Stack) -> Result<Stack, TooLarge> {
        self.spend(24 * stack.len())?;
        let mut stack = Rc::clone(stack);
        if let Some(at) = stack.iter().rposition(|push| push.0 == variable) {
            Rc::make_mut(&mut stack).remove(at);
        } else if !self.analysis.is_used[self.symbol] {
            self.warn(format!("`[{}:POP]` has no push to undo, and is left out", self.grammar.variables[variable]));
        }
        Ok(stack)
    }

    fn helper(&mut self, outcomes: Vec<Outcome>, name: String) -> usize {
        let entries = self.weigh(outcomes);
        if let Some(&table) = self.helpers.get(&entries) {
            return table;
        }
        self.helpers.insert(entries.clone(), self.tables.len());
        self.tables.push(self.table(entries, Some(name)));
        self.tables.len() - 1
    }

    fn weigh(&mut self, outcomes: Vec<Outcome>) -> Entries {
        let (entries, exact) = entry::weigh(outcomes.into_iter().map(|outcome| (outcome.pieces, outcome.odds)));
        if !exact {
            self.warn("its odds are too fine for whole weights, and are rounded to one in a billion".to_owned());
        }
        entries
    }

    fn table(&self, entries: Entries, helper: Option<String>) -> Table {
        let context = entries.iter().flat_map(|entry| &entry.0).map(|piece| piece.context(&self.tables)).collect();
        let may_be_empty = entries.iter().any(|entry| entry.0.iter().all(|piece| piece.may_be_empty(&self.tables)));
        Table { symbol: self.symbol, helper, entries, context, may_be_empty }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.budget = self.budget.checked_sub(bytes).ok_or(TooLarge::Growth)?;
        Ok(())
    }

    fn warn(&mut self, message: String) {
        self.report.warn(self.grammar.name(self.symbol), message);
    }
}
