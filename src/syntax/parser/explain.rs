//! Words the parser's faults. A fault that fits a known slip is named as that slip.

use std::ops::Range;

use super::definition::DEFINITION;
use super::expression::VALUE;
use super::statement::{BLOCK, STATEMENTS, block_call_usage};
use super::{Fault, State, Want};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::syntax::ast::DefinitionKeyword;
use crate::syntax::token::Kind;
use crate::syntax::{CHOICE_HELP, MAX_CHAIN, quoted, slice};

const STATEMENT_WORDS: [&str; 12] =
    ["var", "set", "create", "pick", "each", "if", "else", "match", "return", "not", "random_weighted", "repeat"];

const SET_QUERY_HELP: &str =
    "a query goes over a type; for a set's members, write `Person $f: (contains($p.friends, $f))`";

/// The word that this is but for its case or one slip of the fingers.
fn nearest(written: &str, words: impl IntoIterator<Item = &'static str>) -> Option<&'static str> {
    let lower = (written.len() <= 20).then(|| written.to_lowercase())?;
    words.into_iter().find(|word| lower == *word || (lower.len() > 2 && strsim::osa_distance(&lower, word) == 1))
}

/// The keyword that was meant by a word at the start of a definition.
pub(super) fn meant_definition(written: &str) -> Option<&'static str> {
    match written {
        "fn" | "func" | "fun" | "def" => Some("function"),
        "class" | "struct" | "type" => Some("entity"),
        "const" => Some("param"),
        "rule" => Some("event"),
        _ => nearest(written, DefinitionKeyword::SPELLINGS.map(|(_, spelling)| spelling)),
    }
}

pub(super) fn is_else_if(word: &str) -> bool {
    matches!(word, "elif" | "elsif" | "elseif")
}

/// What to write for a word that starts a statement in other languages.
fn foreign_statement(word: &str) -> Option<Help> {
    Some(match word {
        "let" | "const" | "local" => Help::replacing("write `var`, as in `var $x = 1`", "var"),
        "for" | "foreach" | "while" | "loop" => "the loops are `each Person $p { … }` and `repeat(3) { … }`".into(),
        "switch" | "case" => Help::replacing("write `match`, as in `match $p.job { Job.Smith => … }`", "match"),
        "new" => Help::replacing("write `create`, as in `create Person $p`", "create"),
        "print" | "say" => Help::replacing("write `record('…')` to add to the history", "record"),
        "delete" | "destroy" => "entities are never deleted; give the type a property for it, such as `alive`".into(),
        _ if is_else_if(word) => Help::write("", "else if"),
        _ => return None,
    })
}

impl State<'_> {
    /// The report for a fault at a place in an item.
    pub(super) fn explain(&self, item: Range<usize>, at: usize, fault: Fault) -> Diagnostic {
        let span = self.token(at).span;
        match fault {
            Fault::TooDeep => {
                let message = format!("this is past the nesting limit of {} levels", self.depth.max_nesting);
                Diagnostic::error("nesting-limit", span, message)
                    .help("move the inner part to a function or a variable")
            }
            Fault::TooLong => {
                let message = format!("this is past the limit of {MAX_CHAIN} operators and path steps in one chain");
                Diagnostic::error("chain-limit", span, message).help("work it out in parts, each in a variable")
            }
            Fault::Missing(want) if *want == DEFINITION => self.outside_definitions(item, at),
            Fault::Missing(want) => (self.misplaced(item.start, at, want))
                .or_else(|| self.wrong_first_word(item.start, at, want))
                .or_else(|| self.call_without_parentheses(item.start, at, want))
                .unwrap_or_else(|| {
                    let error = self.expected(at, want);
                    match self.better_help(item.start, at, want) {
                        Some(help) => self.mend(error.help(help), item.start, at),
                        None => error,
                    }
                }),
        }
    }

    /// The plain report: what should be here, and what is.
    pub(super) fn expected(&self, at: usize, want: &Want) -> Diagnostic {
        let (found, before) = (self.token(at), self.token(at.saturating_sub(1)));
        // After a trailing operator the line went on, but the gap is most likely at its end.
        let left_hanging = before.kind.continues() && self.follows_line_end(at) && !found.kind.starts_value();
        let (span, message) = match found.kind {
            _ if self.written(at) == ";" => (found.span, format!("expected {}, but found `;`", want.what)),
            kind if left_hanging || matches!(kind, Kind::LineEnd | Kind::End) => {
                let last = if before.kind == Kind::LineEnd { self.token(at.saturating_sub(2)) } else { before };
                (last.span, format!("expected {} after this, but the line ends", want.what))
            }
            // A brace that was added has no text.
            Kind::OpenBrace => (found.span, format!("expected {}, but found `{{`", want.what)),
            Kind::CloseBrace => (found.span, format!("expected {}, but found `}}`", want.what)),
            Kind::OpenQuote => (self.span(at..self.after(at)), format!("expected {}, but found a string", want.what)),
            _ => (found.span, format!("expected {}, but found {}", want.what, quoted(self.written(at)))),
        };
        Diagnostic::error("syntax", span, message).help(want.help)
    }

    fn outside_definitions(&self, item: Range<usize>, at: usize) -> Diagnostic {
        let (kind, span) = (self.kind(at), self.token(at).span);
        let spare_brace = self.outermost(item.clone()).find(|&at| self.kind(at) == Kind::CloseBrace);
        let is_statement = matches!(kind, Kind::Var | Kind::Set | Kind::Create | Kind::Pick | Kind::Each | Kind::If)
            || (kind == Kind::Word && self.kind(at + 1) == Kind::OpenParen);
        let closed = self.tokens[..at].iter().rev().take(2).find(|token| token.kind == Kind::CloseBrace);
        let stray = |span: Span, message| Diagnostic::error("stray-bracket", span, message);
        match (spare_brace, closed) {
            _ if kind == Kind::CloseBrace => {
                stray(span, "this `}` closes nothing").help(Help::replacing("remove it", ""))
            }
            (Some(_), Some(closed)) if at == item.start => stray(span, "this stands outside any definition")
                .related(closed.span, "the definition before it ends here")
                .help("look above for a `}` too many, or a missing `{`"),
            _ if at > item.start => self.expected(at, &DEFINITION).help("an attribute stands before its definition"),
            _ if is_statement => Diagnostic::error("syntax", span, "a statement must stand inside a rule")
                .help("put it in an event, as in `@start event begin { … }`; a constant is written `param size = 3`"),
            _ => self.expected(at, &DEFINITION).help(match self.written(at) {
                "when" | "when_created" => "a `when` line starts a trigger: `trigger name { when … }`".into(),
                word @ ("start" | "frequency" | "tag" | "secret" | "distinct") => {
                    Help::replacing("an attribute starts with `@`, as in `@start`", format!("@{word}"))
                }
                "include" | "use" | "require" => Help::replacing("write `import 'names.moi'`", "import"),
                "prop" => "a property goes inside its type: `entity Person { prop age: number }`".into(),
                "-" | "*" | "=" | "/" | "%" => "a comment starts with `//`".into(),
                _ => DEFINITION.help.into(),
            }),
        }
    }

    /// A reserved word where a value should be.
    fn misplaced(&self, start: usize, at: usize, want: &Want) -> Option<Diagnostic> {
        let (kind, word) = (self.kind(at), self.written(at));
        let error = self.expected(at, want);
        if !kind.is_keyword() || error.span != self.token(at).span || (*want != VALUE && kind != Kind::Else) {
            return None;
        }
        let in_value = format!("`{word}` is a statement, and cannot stand inside an expression");
        let takes_type = self.kind(at + 1) == Kind::Word;
        let (message, help) = match kind {
            Kind::Create if takes_type => {
                (in_value, "write `create Person $p` on a line of its own, and then use `$p`")
            }
            Kind::Pick if takes_type => (
                in_value,
                "write `pick Person $p` on a line of its own and then use `$p`, or test for a match \
                 with `if pick Person $p { … }`",
            ),
            Kind::Each if takes_type => (in_value, "for a value, use `count`, `sum`, `avg`, `min` or `max`"),
            Kind::Else if self.is_word(start, "chance") => {
                ("`chance` takes no `else`".into(), "write `if chance(25%) { … } else { … }`")
            }
            Kind::Else => (
                "this `else` does not follow an `if` block or a `pick`".into(),
                "write `if test { … } else { … }`; the last arm of a `match` is written `_ => …`",
            ),
            Kind::Prop if at == start => ("a property cannot be declared here".into(), "move it into its `entity`"),
            _ if kind.defines() && takes_type => {
                ("a definition cannot stand inside another".into(), "move it out, or add the `}` that is missing")
            }
            Kind::And | Kind::Or => return None,
            _ => (
                format!("expected a value, but found the reserved word `{word}`"),
                "a property with this name is read through its entity and a `.`",
            ),
        };
        Some(Diagnostic::error("syntax", error.span, message).help(help))
    }

    /// A statement that starts with a word which is not ours.
    fn wrong_first_word(&self, start: usize, at: usize, want: &Want) -> Option<Diagnostic> {
        if want != STATEMENTS.end {
            return None;
        }
        let after_block = self.kind_before(at) == Kind::CloseBrace;
        let first = if after_block && is_else_if(self.written(at)) { at } else { start };
        let word = (self.kind(first) == Kind::Word).then(|| self.written(first))?;
        let span = self.token(first).span;
        if matches!(word, "when" | "when_created") {
            let error = Diagnostic::error("syntax", span, format!("`{word}` can only be the first line of a trigger"));
            return Some(error.help("write `trigger name { when … }` to react to a change, or `if` to test something"));
        }
        let help = match foreign_statement(word) {
            Some(_) if word.starts_with("for") && self.goes_over_set(first + 1) => {
                "loop over a set's members with `each Person $f: (contains($p.friends, $f)) { … }`".into()
            }
            Some(help) => help,
            None => Help::write("", nearest(word, STATEMENT_WORDS).filter(|&meant| meant != word)?),
        };
        Some(Diagnostic::error("unknown-keyword", span, format!("`{word}` does not start a statement")).help(help))
    }

    /// A word with a value straight after it.
    fn call_without_parentheses(&self, start: usize, at: usize, want: &Want) -> Option<Diagnostic> {
        let callee = at.checked_sub(1).filter(|&callee| callee >= start && self.kind(callee) == Kind::Word)?;
        let word = self.written(callee);
        let is_known = matches!(word, "roll" | "random" | "chance" | "floor" | "ceiling" | "round" | "abs" | "count");
        let in_statement = want == STATEMENTS.end
            && (callee == start
                || self.kind_before(callee).binary().is_some()
                || self.kind_before(callee) == Kind::Colon && self.kind(start) == Kind::Var);
        if !self.kind(at).starts_value() || self.kind_before(callee) == Kind::Dot || !(is_known || in_statement) {
            return None;
        }
        let usage = match block_call_usage(word).filter(|_| callee == start) {
            Some(usage) => format!("`{usage}`"),
            None => quoted(&format!("{word}(…)")),
        };
        let message = format!("a call to {} needs parentheses", quoted(word));
        Some(
            Diagnostic::error("missing-parentheses", self.span(callee..self.after(at)), message)
                .help(Help { text: format!("write {usage}"), replacement: self.with_parentheses(callee) }),
        )
    }

    /// A word and the value after it as a call, if nothing more belongs to that value.
    fn with_parentheses(&self, callee: usize) -> Option<String> {
        let end = self.after(callee + 1);
        let is_whole = matches!(self.kind(end), Kind::LineEnd | Kind::End | Kind::OpenBrace) || self.kind(end).closes();
        is_whole.then(|| format!("{}({})", self.written(callee), slice(self.text, self.span(callee + 1..end))))
    }

    /// The edit for a fault whose help names one sign or word to write.
    fn mend(&self, error: Diagnostic, start: usize, at: usize) -> Diagnostic {
        let (here, word) = (self.token(at).span, self.written(at));
        match (self.kind_before(at), self.kind(at)) {
            (Kind::Equal, Kind::Less) => error.fix(self.span(at - 1..at + 1), "<="),
            (_, Kind::Arrow) if matches!(self.kind(start), Kind::Pick | Kind::Each) => error.fix(here, ">="),
            (_, Kind::Word) if matches!(word, "AND" | "OR" | "And" | "Or") => error.fix(here, word.to_lowercase()),
            (_, Kind::Dot) if self.kind(at + 1) == Kind::Number && self.kind_before(at) != Kind::Dot => {
                error.fix(here, "0.")
            }
            (Kind::Variable, Kind::OpenQuote) if self.kind(start) == Kind::Create => {
                error.fix(self.token(at - 1).span, format!("{}:", self.written(at - 1)))
            }
            (Kind::Percentage, Kind::OpenBrace) if at == start + 1 => {
                error.fix(self.token(start).span, format!("chance({})", self.written(start)))
            }
            _ => error,
        }
    }

    /// Whether the words from here to the `{` follow a rule's name, as tags do in theor's Moirai.
    fn are_tags(&self, start: usize, at: usize) -> bool {
        let keyword = self.past_attributes(start);
        let head_end = if self.kind(keyword + 2) == Kind::OpenParen { self.after(keyword + 2) } else { keyword + 2 };
        let next = (at..).map(|at| self.kind(at)).find(|&kind| kind != Kind::Word);
        matches!(self.kind(keyword), Kind::Event | Kind::Trigger) && at == head_end && next == Some(Kind::OpenBrace)
    }

    /// Whether `$p.friends` or `$f in $p.friends` starts here.
    fn goes_over_set(&self, at: usize) -> bool {
        let at = if self.is_word(at + 1, "in") { at + 2 } else { at };
        self.kind(at) == Kind::Variable && self.kind(at + 1) == Kind::Dot
    }

    /// Help that fits the tokens around the fault better than the grammar's own.
    fn better_help(&self, start: usize, at: usize, want: &Want) -> Option<&'static str> {
        let (first, before, found) = (self.kind(start), self.kind_before(at), self.kind(at));
        let word = self.written(at);
        let follows_query = matches!(first, Kind::Pick | Kind::Each);
        let in_type = first == Kind::Prop && before == Kind::Word && self.kind_before(at - 1) == Kind::Colon;
        Some(match (before, found) {
            (Kind::Dot, Kind::Dot) => "a range is two values: `random(1, 7)` gives 1 to 6",
            (Kind::Number, Kind::Comma) if self.kind(at + 1) == Kind::Number => "a number has no commas: `1000`, `2.5`",
            (Kind::Percentage, Kind::OpenBrace) if at == start + 1 => "write `chance(25%) { … }`",
            (Kind::Bar, Kind::OpenQuote) => CHOICE_HELP,
            (_, Kind::Attribute) if *want == VALUE => "an attribute goes above its definition, outside the braces",
            (_, Kind::OpenBrace) if *want == VALUE && self.kind(at + 2) == Kind::CloseBrace => {
                "braces make a hole only inside a string: `'{Name}'`"
            }
            (_, Kind::OpenBrace) if first == Kind::Pick => {
                "a `pick` takes no block: use its variable on the next lines, or write `if pick Person $p { … }`"
            }
            (_, Kind::OpenBrace) if self.written(start).starts_with("when") => {
                "the statements follow the `when` line directly, inside the trigger's own braces"
            }
            (Kind::CloseParen, _) if want == STATEMENTS.end && block_call_usage(self.written(start)).is_some() => {
                BLOCK.help
            }
            (_, Kind::Assign | Kind::Colon) if first == Kind::Create && want.what.starts_with("`,` or `)`") => {
                "properties get their first values in braces: `create Person $p { alive := true }`"
            }
            (Kind::Word, Kind::Colon) if self.is_unquoted_entity(at - 1) => {
                "a story names an entity by a name in quotes, as in `Place:'Aldmere'`"
            }
            (Kind::Word, Kind::Colon) if want.what.starts_with("`,` or `)`") => {
                "values are passed in order, without names"
            }
            (_, Kind::OpenSquare | Kind::Less) if in_type => {
                "a property that holds many is written `prop roads: [Town]`"
            }
            (_, Kind::Colon | Kind::Word)
                if first == Kind::Entity && at == start + 2 && matches!(word, ":" | "extends" | "is") =>
            {
                "a type cannot extend another; give it a property that refers to one: `prop person: Person`"
            }
            (_, Kind::Word) if first == Kind::Trigger && word.starts_with("when") => {
                "the `when` line goes inside the braces: `trigger name { when … }`"
            }
            (Kind::Variable, Kind::Word) if follows_query && word == "in" => SET_QUERY_HELP,
            (Kind::Each | Kind::Pick, Kind::Variable) if self.goes_over_set(at) => SET_QUERY_HELP,
            (Kind::Percentage, _) if found.starts_value() || found == Kind::OpenParen => {
                "a `%` that touches digits makes a percentage; for a remainder, put a space before it, as in `7 % 2`"
            }
            (_, Kind::Dot) if self.kind(at + 1).is_numeral() => "a number starts with a digit, as in `0.5`",
            (Kind::OpenHole, Kind::CloseHole) => "a hole holds a value, as in `{$p.name}`; write `{{}}` for braces",
            (Kind::LineEnd, _) if found.binary().is_some() => "for a line to go on, end it with the operator",
            (Kind::Word, Kind::Word) if self.is_word(start, "record") && at == start + 3 => {
                "text goes in quotes, as in `record('Ada is born')`"
            }
            (_, Kind::Arrow) if matches!(first, Kind::Pick | Kind::Each) => "write `>=` to compare",
            (Kind::Equal, Kind::Less) => "write `<=`",
            (_, Kind::Arrow) if *want == BLOCK && first == Kind::If => {
                "write `>=` to compare, and `{ … }` for the block"
            }
            (_, Kind::Assign) if want == STATEMENTS.end => "write `var $x = …` to declare, or `set $x = …` to change",
            (_, Kind::Comma) if self.is_word(start, "record") && self.kind(start + 1) == Kind::OpenQuote => {
                "with more than one value, `record` needs parentheses, as in `record('text', 2)`"
            }
            (_, Kind::Comma) if matches!(first, Kind::Pick | Kind::Each | Kind::If) => {
                "join the tests with `and`, or put a predicate's list in parentheses, as in `(alive, age > 3)`"
            }
            (Kind::Variable, Kind::OpenQuote) if first == Kind::Create => {
                "put a `:` before the name, as in `create Person $p: 'Ada'`"
            }
            (Kind::Variable, _)
                if follows_query && (found.starts_value() || found == Kind::If) && !self.is_word(at, "record") =>
            {
                "a predicate comes after a `:`, as in `Person $p: (alive)`"
            }
            (_, Kind::Colon) if first == Kind::Event => "an event has no result; a `function` can have one",
            (Kind::Word | Kind::Variable, Kind::OpenSquare) if !self.kind_before(at - 1).defines() => {
                "only a type with a `@key` takes square brackets. Test a set with `contains`, or `pick` one of its members"
            }
            (Kind::CloseParen, Kind::Word) if matches!(word, "by" | "weighted" | "limit") => {
                "`by` follows a `pick` or an `each`, `weighted` a `pick`, and `limit` an `each`"
            }
            (_, Kind::OpenSquare) if *want == VALUE => "there are no lists to write out; fill a set with `add`",
            (_, Kind::Word) if matches!(word, "AND" | "OR" | "And" | "Or") => "write `and` and `or` in lower case",
            (_, Kind::Word) if word == "is" => "compare with `=` or `!=`",
            (_, Kind::Word) if word == "in" => "test for a member of a set with `contains(set, value)`",
            (Kind::Word | Kind::CloseParen, Kind::Word) if self.are_tags(start, at) => {
                "a rule's tags go on the line above it, as in `@tag('war')`. If this is part of its name, join it with `_`"
            }
            (Kind::Word, Kind::Word | Kind::Minus)
                if at == self.past_attributes(start) + 2 && self.kind(at - 2).defines() =>
            {
                "a name is one word; join its parts with `_`"
            }
            _ => return None,
        })
    }
}
