//! Writes the tables as the text of a story.

use super::effects::{Analysis, Effects};
use super::entry::{Binding, Piece, Source, Table};
use super::names::Names;
use super::rule::Grammar;
use super::{Map, Report};

const WIDTH: usize = 120;
const INDENT: &str = "    ";
/// Entries longer than this get a line each.
const SHORT_ENTRY: usize = 32;

pub(super) fn story(grammar: &Grammar, analysis: &Analysis, tables: &[Table], report: &mut Report) -> String {
    let mut taken = Names::default();
    let mut names = taken.give_all(grammar.symbols.keys());
    let drawn = drawn(tables);
    for (table, &is_drawn) in tables.iter().zip(&drawn).skip(names.len()) {
        let wanted = table.helper.as_deref().filter(|_| is_drawn);
        names.push(wanted.map(|name| taken.give(name, &Names::default())).unwrap_or_default());
    }
    let writer = Writer { taken, tables: names, variables: Names::default().give_all(grammar.variables.iter()) };

    let mut order: Vec<_> = (0..tables.len()).filter(|&index| tables[index].helper.is_none() || drawn[index]).collect();
    order.sort_by_key(|&index| tables[index].symbol);
    let blocks = order.into_iter().map(|index| {
        let (table, name) = (&tables[index], &writer.tables[index]);
        let mut block = String::new();
        if table.helper.is_none() {
            let symbol = grammar.name(index);
            if symbol != name {
                report.warn(symbol, format!("a table cannot have that name, so it is called `{name}`"));
                block += &format!("// Tracery's {symbol:?}.\n");
            }
            let is_silent = table.entries.iter().all(|entry| entry.0.is_empty());
            let Effects { reads, changes, .. } = analysis.effects[index];
            if is_silent && !changes.is_empty() {
                block += "// It holds only actions, which are written into the tables that use it.\n";
            } else if analysis.is_used[index] && !drawn[index] && !(reads | changes).is_empty() {
                block += "// It shares a binding with the tables that use it, so they hold copies of its entries.\n";
            }
            let is_start = symbol == "origin" || !analysis.is_used[index];
            for variable in (0..grammar.variables.len()).filter(|&variable| is_start && table.context.has(variable)) {
                let (old, new) = (&grammar.variables[variable], &writer.variables[variable]);
                report.warn(
                    symbol,
                    format!("may read `#{old}#` before an action sets it, so a draw must supply `${new}`"),
                );
            }
        }
        block + &writer.table(name, table)
    });
    blocks.collect::<Vec<_>>().join("\n")
}

/// Which tables a slot names, in a symbol's table or in a helper that is itself drawn.
fn drawn(tables: &[Table]) -> Vec<bool> {
    let mut drawn = vec![false; tables.len()];
    let mut waiting: Vec<_> = tables.iter().filter(|table| table.helper.is_none()).collect();
    while let Some(table) = waiting.pop() {
        for index in table.entries.iter().flat_map(|entry| &entry.0).filter_map(Piece::table) {
            if !std::mem::replace(&mut drawn[index], true) && tables[index].helper.is_some() {
                waiting.push(&tables[index]);
            }
        }
    }
    drawn
}

struct Writer {
    /// The tables' names, which a binding must not hide.
    taken: Names,
    tables: Vec<String>,
    variables: Vec<String>,
}

impl Writer {
    fn table(&self, name: &str, table: &Table) -> String {
        let entries = table.entries.iter().map(|(pieces, weight)| match weight {
            1 => self.entry(pieces),
            _ => format!("{weight} => {}", self.entry(pieces)),
        });
        let entries: Vec<_> = entries.collect();
        let width = |text: &str| text.chars().count();
        let one_line = format!("table {name} {{ {} }}\n", entries.join(", "));
        if width(one_line.trim_end()) <= WIDTH {
            return one_line;
        }
        let fill = entries.iter().all(|entry| width(entry) <= SHORT_ENTRY);
        let mut lines = Vec::<String>::new();
        for entry in entries {
            match lines.last_mut().filter(|line| fill && width(line) + width(&entry) + 2 <= WIDTH) {
                Some(line) => line.extend([" ", &entry, ","]),
                None => lines.push(format!("{INDENT}{entry},")),
            }
        }
        format!("table {name} {{\n{}\n}}\n", lines.join("\n"))
    }

    /// A string, which starts with the bindings that it recalls.
    fn entry(&self, pieces: &[Piece]) -> String {
        let holds = |quote| pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(quote)));
        let quote = if holds('\'') && !holds('"') { '"' } else { '\'' };
        let (mut head, mut body) = (String::new(), String::new());
        let (mut local, mut bound) = (Names::default(), Map::<Binding, String>::default());
        for piece in pieces {
            match piece {
                Piece::Text(text) => text.chars().for_each(|c| crate::syntax::push_escaped(c, quote, &mut body)),
                Piece::Slot(source, modifiers) => {
                    body.push('{');
                    match *source {
                        Source::Draw(table) => body += &self.tables[table],
                        Source::Context(variable) => body.extend(["$", &self.variables[variable]]),
                        Source::Recall(binding) => body.push_str(bound.entry(binding).or_insert_with(|| {
                            let name = local.give(&self.variables[binding.variable], &self.taken);
                            head += &format!("{{{name}={}|hide}}", self.tables[binding.table]);
                            name
                        })),
                    }
                    body.extend(modifiers.iter().flat_map(|modifier| ["|", modifier.name()]));
                    body.push('}');
                }
            }
        }
        format!("{quote}{head}{body}{quote}")
    }
}
