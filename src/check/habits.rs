//! What to write for the words that an author brings from other languages, or from the gaming table.

use super::Checker;
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::syntax::ast::Name;
use crate::syntax::dice_help;

pub(super) const DIE_HELP: &str = "`roll` draws from a table; a six-sided die is `random(1, 7)`";
const ON_ITS_LINE: &str = "before `(`, `-` or `if`, this word starts a statement. Put it on the line of its `pick`";
const NO_DELETING: &str = "entities are never deleted; give the type a property for it, as in `set $p.alive = false`";

/// For a bare name that means nothing here.
pub(super) fn name_help(name: &str) -> Option<Help> {
    let help = match name {
        "year" | "Year" | "now" | "current_year" => {
            return Some(Help::replacing("the current year is `#Time.year`", "#Time.year"));
        }
        "type" => "a query names its type before the variable, as in `pick Person $p`",
        "nil" | "None" | "none" | "undefined" | "nobody" | "nothing" => return Some(Help::write("", "null")),
        "yes" | "Yes" | "no" | "No" => {
            return Some(Help::replacing("write `true` or `false`", name.eq_ignore_ascii_case("yes").to_string()));
        }
        "this" | "me" => {
            return Some(Help::replacing("in a method or a schedule block, the entity is `$self`", "$self"));
        }
        "weight" | "tag" => "values are passed in order, without names: `record('text', 2, 'war')`",
        "default" | "otherwise" => {
            return Some(Help::replacing("the arm that takes the rest is written `_ => …`", "_"));
        }
        "by" | "weighted" => ON_ITS_LINE,
        "break" | "continue" => "a loop cannot be left early; put the rest of its block inside an `if`",
        "stop" | "exit" | "end" | "quit" => "`return` ends a rule or a function early, and `}` ends a block",
        "bool" | "number" | "float" | "percentage" | "string" | "int" => {
            "this is a type. A variable takes its type from its value: `var $x = 3`, `var $y = 0.5`"
        }
        _ => return dice_help(name),
    };
    Some(help.into())
}

/// For a function that other languages have, or a statement that looks like one.
pub(super) fn function_help(name: &str) -> Option<Help> {
    let instead = match name {
        "print" | "println" | "log" | "say" => "record('…')",
        "ceil" => "ceiling(x)",
        "int" | "trunc" => "floor(x)",
        "rand" | "randint" => "random(from, below)",
        "choose" | "choice" | "draw" => "roll(Table)",
        "len" | "size" => "count(set)",
        "substring" | "substr" => "slice(text, from, to)",
        "push" | "append" | "insert" => "add(set, value)",
        "str" | "to_string" | "format" => "'{value}'",
        "repeat" => "repeat(n) { … }",
        "schedule" => "schedule(entity, year) { … }",
        "sum" | "avg" => return Some(format!("write `{name} T $v: (predicate, value)`").into()),
        "by" | "weighted" => return Some(ON_ITS_LINE.into()),
        "delete" | "destroy" | "kill" => return Some(NO_DELETING.into()),
        _ => return dice_help(name).map(Help::words_only),
    };
    // Only the name is at fault, so only another name can take its place.
    let other_name = instead.split_once('(').map(|(other, _)| other).filter(|&other| other != name);
    Some(Help { text: format!("write `{instead}`"), replacement: other_name.map(str::to_owned) })
}

/// For a type that other languages have.
pub(super) fn type_help(name: &str) -> Option<Help> {
    let instead = match &*name.to_ascii_lowercase() {
        "int" | "integer" | "long" => "number",
        "boolean" => "bool",
        "double" | "decimal" => "float",
        "percent" => "percentage",
        "text" | "str" => "string",
        "void" => return Some("a function that gives no value has no `:` and no result type".into()),
        "list" | "array" => return Some("a property that holds many is written `prop roads: [Town]`".into()),
        _ => return None,
    };
    Some(Help::write("", instead))
}

/// For a modifier that other generators have.
pub(super) fn modifier_help(name: &str) -> Option<Help> {
    let instead = match name {
        "capitalize" | "capitalise" => "cap",
        "capitalizeAll" => "title",
        "uppercase" => "upper",
        "lowercase" => "lower",
        "plural" => "s",
        "an" => "a",
        "ed" => "past",
        _ => return None,
    };
    Some(Help::write("", instead))
}

impl Checker<'_> {
    /// Refuses `random(Name)`, which in theor's Moirai draws from a built-in list, and tells whether it did.
    pub(super) fn refuse_random_of_table(&mut self, name: &Name, call: Span) -> bool {
        let text = &*name.text;
        if self.is_param(text) || self.owner_of(text).is_some() || self.holes.binding_names().any(|it| it == text) {
            return false;
        }
        let roll = format!("roll({text})");
        if self.names.tables.find(text).is_some() {
            let error =
                Diagnostic::error("not-a-value", call, format!("`random` does not draw from the table `{text}`"));
            self.report(error.help(Help::replacing(format!("write `{roll}`, or `{{{text}}}` in a string"), roll)));
            return true;
        }
        let is_unknown = self.definition_named(text).is_none();
        let is_misspelt_enum = || self.speller.suggest("", text, self.enums.iter().map(|info| info.name)).is_some();
        let is_list = is_unknown && (text == "Name" || text.starts_with(char::is_uppercase) && !is_misspelt_enum());
        if is_list {
            let help =
                format!("there are no built-in lists: define `table {text} {{ 'Ada', 'Bram' }}`, and write `{roll}`");
            self.unknown("unknown-name", "enum or table", name, Some(help.into()));
        }
        is_list
    }
}
