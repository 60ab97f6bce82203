//! Lays out every kind of list: on one line, with one item a line, or packed.

use pretty::DocAllocator;

use super::comments::{Before, Gap};
use super::{Doc, INDENT, Printer, WIDTH, one_line};
use crate::syntax::ast::{
    Definition, DefinitionKind, Entry, Expr, ExprKind, Initialiser, MatchArm, Name, Parameter, Pattern, Property, Stmt,
    TaleLine, WeightedArm, When,
};

/// The widest item that is packed with others on a line. Wider ones are hard to tell apart.
const PACKED_WIDTH: usize = 32;

/// Up to this many literals in parentheses read as separate arguments, and more as a list to pack.
const FEW_ARGUMENTS: usize = 4;

/// Anything that stands in a list.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Definition(&'a Definition),
    Property(&'a Property),
    Parameter(&'a Parameter),
    Value(&'a Name),
    Entry(&'a Entry),
    When(&'a When),
    TaleLine(&'a TaleLine),
    Statement(&'a Stmt),
    Initialiser(&'a Initialiser),
    MatchArm(&'a MatchArm),
    WeightedArm(&'a WeightedArm),
    Expr(&'a Expr),
    /// An expression that has a pair of parentheses to itself.
    Enclosed(&'a Expr),
}

impl Item<'_> {
    pub(super) fn start(self) -> u32 {
        match self {
            Item::Definition(definition) => definition.span.start,
            Item::Property(property) => property.span.start,
            Item::Parameter(Parameter { name, .. })
            | Item::Value(name)
            | Item::Initialiser(Initialiser { property: name, .. }) => name.span.start,
            Item::Entry(entry) => entry.span.start,
            Item::When(when) => when.span.start,
            Item::TaleLine(line) => line.span.start,
            Item::Statement(statement) => statement.span.start,
            Item::MatchArm(arm) => pattern_start(&arm.patterns[0]),
            Item::WeightedArm(arm) => pattern_start(&arm.weight),
            Item::Expr(expr) | Item::Enclosed(expr) => expr.span.start,
        }
    }

    fn gap_kind(self) -> Before {
        if matches!(self, Item::Definition(_) | Item::Property(_)) { Before::Documented } else { Before::Item }
    }

    /// Whether blank lines set it off from its neighbours.
    fn stands_apart(self) -> bool {
        use DefinitionKind::{Event, Function, Tale, Trigger};
        matches!(self, Item::Definition(Definition { kind: Event(_) | Function(_) | Tale(_) | Trigger(_), .. }))
    }

    fn is_literal(self) -> bool {
        use ExprKind::{Float, Number, Percentage, String};
        matches!(self, Item::Expr(Expr { kind: Number(_) | Float(_) | Percentage(_) | String(_), .. }))
    }
}

pub(super) fn pattern_start(pattern: &Pattern) -> u32 {
    match pattern {
        Pattern::Any(span) => span.start,
        Pattern::Value(value) => value.span.start,
    }
}

/// The kinds of list. Each stays spread if its author ended the line after its opening bracket.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// In braces, always one item a line.
    Lines,
    /// In braces, with commas only when on one line.
    Fields,
    /// In braces, with commas. Short items are packed, unless the author gave each a line.
    Values,
    /// In parentheses, with commas.
    Arguments,
    /// In parentheses that only group.
    Group,
}

impl Style {
    fn has_braces(self) -> bool {
        !matches!(self, Style::Arguments | Style::Group)
    }
}

/// An item as printed, and the gap before it.
struct Row<'a> {
    gap: Gap<'a>,
    doc: Doc<'a>,
}

impl<'a> Printer<'a> {
    pub(super) fn story(&mut self, definitions: &'a [Definition]) -> Doc<'a> {
        let items: Vec<_> = definitions.iter().map(Item::Definition).collect();
        let (mut rows, end) = self.rows(&items, self.source.len() as u32, false);
        // The end of the story is one more row, with nothing in it.
        rows.push(Row { gap: end, doc: self.arena.nil() });
        let mut doc = self.arena.nil();
        for (index, Row { mut gap, doc: item }) in rows.into_iter().enumerate() {
            let mut end = Some(self.line_end(gap.line_ends > 1));
            if index == 0 {
                match gap.lines.is_empty() {
                    true => end = None,
                    false => gap.trailing = Some(gap.lines.remove(0).1),
                }
            }
            doc = doc + self.gap_comments(gap) + end + item;
        }
        doc
    }

    /// A list in its brackets, of which the closing one is at `close`. The caller groups it, with whatever else
    /// should break when it does.
    pub(super) fn list(&mut self, style: Style, items: &[Item<'a>], close: u32) -> Doc<'a> {
        let (rows, end) = self.rows(items, close, style.has_braces());
        self.arrange(style, items, rows, end)
    }

    /// A list in braces, the first of which is the next one from `from` on.
    pub(super) fn braces(&mut self, from: u32, style: Style, items: &[Item<'a>], close: u32) -> Doc<'a> {
        let open = self.find(from, |c| c == '{');
        self.inline_comments(open) + self.list(style, items, close)
    }

    fn rows(&mut self, items: &[Item<'a>], close: u32, in_braces: bool) -> (Vec<Row<'a>>, Gap<'a>) {
        let mut rows = Vec::with_capacity(items.len());
        for (index, &item) in items.iter().enumerate() {
            let mut gap = self.gap(item.start(), item.gap_kind(), in_braces && index == 0);
            if index == 0 {
                gap.start_blank(false);
            } else if (item.stands_apart() || items[index - 1].stands_apart()) && !gap.has_blank_line() {
                gap.start_blank(true);
            }
            let doc = self.inline_comments(item.start()) + self.item(item);
            let (next, before) = items.get(index + 1).map_or((close, Before::End), |next| (next.start(), Before::Item));
            rows.push(Row { gap, doc: doc + self.clinging_comments(next, before) });
        }
        let mut end = self.gap(close, Before::End, in_braces && items.is_empty());
        if items.is_empty() {
            end.start_blank(false);
        }
        end.line_ends = end.line_ends.min(1);
        (rows, end)
    }

    fn item(&mut self, item: Item<'a>) -> Doc<'a> {
        match item {
            Item::Definition(definition) => self.definition(definition),
            Item::Property(property) => self.property(property),
            Item::Parameter(parameter) => self.parameter(parameter),
            Item::Value(name) => self.name(name),
            Item::Entry(entry) => self.entry(entry),
            Item::When(when) => self.when(when),
            Item::TaleLine(line) => self.tale_line(line),
            Item::Statement(statement) => self.statement(statement),
            Item::Initialiser(initialiser) => self.initialiser(initialiser),
            Item::MatchArm(arm) => self.arm(&arm.patterns, &arm.body),
            Item::WeightedArm(arm) => self.arm(std::slice::from_ref(&arm.weight), &arm.body),
            Item::Expr(expr) => self.expr(expr),
            Item::Enclosed(expr) => self.enclosed(expr),
        }
    }

    fn arrange(&self, style: Style, items: &[Item], rows: Vec<Row<'a>>, end: Gap<'a>) -> Doc<'a> {
        let (open, close, edge) =
            if style.has_braces() { ("{", "}", self.arena.line()) } else { ("(", ")", self.arena.line_()) };
        if rows.is_empty() && end.lines.is_empty() && end.is_inline {
            return self.text(open) + end.trailing.map(|comments| comments + " ") + close;
        }
        let is_spread = style == Style::Lines
            || end.ends_line()
            || rows.first().is_some_and(|row| row.gap.line_ends > 0)
            || rows.iter().any(|row| row.gap.ends_line() || row.gap.has_blank_line());
        if style == Style::Arguments && !is_spread && is_sentence(items, &rows) {
            return self.text(open) + self.arena.intersperse(rows.into_iter().map(|row| row.doc), ", ") + close;
        }
        let edge = if is_spread { self.arena.hardline() } else { edge };
        let (comma, last_comma) = match style {
            Style::Values | Style::Arguments => (self.text(","), self.text(",").flat_alt(self.arena.nil())),
            Style::Fields => (self.arena.nil().flat_alt(","), self.arena.nil()),
            Style::Lines | Style::Group => (self.arena.nil(), self.arena.nil()),
        };
        let (is_packed, count) = (is_packed(style, items, &rows), rows.len());
        let mut inside = self.arena.nil();
        for (index, Row { gap, doc }) in rows.into_iter().enumerate() {
            inside += if gap.ends_line() || gap.line_ends > 1 {
                let line_end = self.line_end(gap.line_ends > 1);
                self.gap_comments(gap) + line_end + doc
            } else if index == 0 {
                edge.clone() + doc
            } else if is_packed {
                (self.arena.line() + doc).group()
            } else {
                self.arena.line() + doc
            };
            inside += if index + 1 < count { &comma } else { &last_comma }.clone();
        }
        self.text(open) + (inside + self.gap_comments(end)).nest(INDENT) + edge + close
    }
}

fn is_short(row: &Row) -> bool {
    one_line(&row.doc, PACKED_WIDTH).is_some()
}

fn is_packed(style: Style, items: &[Item], rows: &[Row]) -> bool {
    let suits = match style {
        Style::Values => !items.iter().any(|item| matches!(item, Item::Entry(Entry { guard: Some(_), .. }))),
        Style::Arguments => items.len() > FEW_ARGUMENTS && items.iter().all(|item| item.is_literal()),
        _ => false,
    };
    suits && rows.iter().skip(1).any(|row| row.gap.line_ends == 0 && !row.gap.ends_line()) && rows.iter().all(is_short)
}

/// Whether these arguments are a string that a line of its own would not help, and at most a few short literals.
fn is_sentence(items: &[Item], rows: &[Row]) -> bool {
    const ROOM: usize = WIDTH - 2 * INDENT as usize - ",".len();
    matches!(items[0], Item::Expr(Expr { kind: ExprKind::String(_), .. }))
        && items.len() <= FEW_ARGUMENTS
        && items.iter().all(|item| item.is_literal())
        && (items.len() == 1 || one_line(&rows[0].doc, ROOM).is_none() && rows[1..].iter().all(is_short))
}
