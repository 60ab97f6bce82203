//! Writes the tables as the text of a story.

use std::rc::Rc;

use super::Report;
use super::convert::Converted;
use super::rule::Grammar;

const WIDTH: usize = 120;
const INDENT: &str = "    ";
/// Entries longer than this get a line each.
const SHORT_ENTRY: usize = 32;

/// A part of a string.
pub(super) enum Piece {
    Text(Rc<str>),
    /// What stands between the braces of a draw that binds nothing.
    Draw(String),
    /// Likewise for any other hole.
    Hole(String),
}

pub(super) fn string(pieces: &[Piece]) -> String {
    let holds = |quote| pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(quote)));
    let quote = if holds('\'') && !holds('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for piece in pieces {
        match piece {
            Piece::Text(text) => text.chars().for_each(|c| crate::syntax::push_escaped(c, quote, &mut out)),
            Piece::Draw(code) | Piece::Hole(code) => out.extend(["{", code, "}"]),
        }
    }
    out.push(quote);
    out
}

pub(super) fn quoted(text: &str) -> String {
    string(&[Piece::Text(text.into())])
}

pub(super) fn story(grammar: &Grammar, made: &Converted, depths: &[Option<usize>], report: &mut Report) -> String {
    let mut blocks = Vec::from_iter(made.origin.clone().map(|entry| table("origin", vec![entry])));
    for (index, written) in made.tables.iter().enumerate().filter(|(_, table)| !table.entries.is_empty()) {
        let (mut block, mut head, symbol) = (String::new(), written.name.clone(), grammar.owner(index));
        if grammar.is_written(index) && symbol != head && symbol != "origin" {
            report.warn(symbol, format!("a table cannot have that name, so it is called `{head}`"));
            block += &format!("// Tracery's {symbol:?}.\n");
        }
        block.extend(depths[index].map(|depth| format!("@recursive({depth})\n")));
        let parameters: Vec<_> =
            written.parameters.iter().map(|&it| format!("${}: string", made.variables[it])).collect();
        if !parameters.is_empty() {
            head += &format!("({})", parameters.join(", "));
        }
        let entries = written.entries.iter().map(|(entry, weight)| match weight {
            1 => entry.clone(),
            _ => format!("{weight} => {entry}"),
        });
        blocks.push(block + &table(&head, entries.collect()));
    }
    for (variable, name) in &made.keepers {
        let purpose = match variable {
            Some(variable) => format!("Hands `{}` back to whoever draws the entry.", made.variables[*variable]),
            None => "Lets a whole text be bound.".into(),
        };
        blocks.push(format!("// {purpose}\ntable {name}($text: string) {{ '{{$text}}' }}\n"));
    }
    for (modifier, name) in &made.functions {
        let body: String = modifier.body().iter().flat_map(|line| [INDENT, line, "\n"]).collect();
        blocks
            .push(format!("// A modifier, as Tracery has it.\nfunction {name}($text: string): string {{\n{body}}}\n"));
    }
    blocks.join("\n")
}

fn table(head: &str, entries: Vec<String>) -> String {
    let width = |text: &str| text.chars().count();
    let one_line = format!("table {head} {{ {} }}\n", entries.join(", "));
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
    format!("table {head} {{\n{}\n}}\n", lines.join("\n"))
}
