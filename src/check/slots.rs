//! What a hole is, a draw, a recall or an expression, and its modifiers. Rules and tables read holes alike.

use super::arguments::Drawn;
use super::constants::bare_name;
use super::index::Meaning;
use super::types::Ty;
use super::{Checker, Map, habits};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Local, RoutineId, Type};
use crate::syntax::CHOICE_HELP;
use crate::syntax::ast::{self, BinaryOp, ExprKind as Ast, Name};
use crate::words::{Fix, Modifier, Text};

/// The modifiers that change how a slot draws, and not its text.
pub(crate) const SLOT_MODIFIERS: [(&str, &str); 3] = [
    ("once", "Fixes the whole result: every such hole prints the same text in one world."),
    ("sticky", "Fixes which entry is taken in one world. The holes of that entry are drawn afresh."),
    ("hide", "Draws without printing, to make a binding."),
];

fn modifier_names() -> impl Iterator<Item = &'static str> {
    Modifier::NAMES.iter().copied().chain(SLOT_MODIFIERS.map(|(name, _)| name))
}

/// Applies modifiers to text that is known at load.
pub(super) fn modified(plain: &str, modifiers: impl IntoIterator<Item = Modifier>) -> String {
    let (mut text, mut scratch) = (Text::default(), String::new());
    let start = text.position();
    text.push_str(plain);
    modifiers.into_iter().for_each(|modifier| modifier.apply(&mut text, start, None, &mut scratch));
    text.as_str().to_owned()
}

#[derive(Clone, Copy)]
pub(super) enum Slot<'a> {
    /// A draw from a table, which is `None` after a fault.
    Draw {
        drawn: Option<Drawn<'a>>,
        binding: Option<&'a Name>,
    },
    Recall {
        binding: &'a Name,
        form: Option<&'a Name>,
    },
    Expression,
}

#[derive(Clone, Copy)]
pub(super) enum Applied {
    BuiltIn(Modifier),
    Own(RoutineId),
}

#[derive(Default)]
pub(super) struct Modifiers<'a> {
    pub fix: Fix,
    pub hide: bool,
    pub applied: Vec<(Applied, &'a ast::Modifier)>,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub table: Option<usize>,
    /// `None` in a table's entry, where the grammar keeps the text.
    pub local: Option<Local>,
    /// Its name, where it is made.
    pub span: Span,
}

/// The state of the strings that are being checked.
#[derive(Default)]
pub(super) struct Holes<'a> {
    /// How many holes lie around the place being checked.
    pub depth: usize,
    bindings: Map<&'a str, Binding>,
    /// Each binding made, with the one that it hides.
    made: Vec<(&'a str, Option<Binding>)>,
}

impl<'a> Holes<'a> {
    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn bind(&mut self, name: &'a str, binding: Binding) {
        self.made.push((name, self.bindings.insert(name, binding)));
    }

    pub(super) fn binding(&self, name: &str) -> Option<Binding> {
        self.bindings.get(name).copied()
    }

    pub(super) fn named_binding(&self, name: &str) -> Option<(&'a str, Binding)> {
        self.bindings.get_key_value(name).map(|(&name, &binding)| (name, binding))
    }

    pub(super) fn binding_names(&self) -> impl Iterator<Item = &'a str> {
        self.bindings.keys().copied()
    }

    pub(super) fn binding_count(&self) -> usize {
        self.made.len()
    }

    /// Ends all but the first `count` bindings.
    pub(super) fn end_bindings(&mut self, count: usize) {
        for (name, hidden) in self.made.drain(count..).rev() {
            match hidden {
                Some(hidden) => self.bindings.insert(name, hidden),
                None => self.bindings.swap_remove(name),
            };
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn slot(&mut self, hole: &'a ast::Hole) -> Slot<'a> {
        if self.is_choice(hole) {
            let error = Diagnostic::error("unknown-name", hole.span, "a hole cannot list words to choose from");
            self.diagnostics.extend((!self.incomplete).then(|| error.help(CHOICE_HELP)));
            return Slot::Draw { drawn: None, binding: None };
        }
        let is_bound = |name: &&Name| self.holes.binding(&name.text).is_some();
        let slot = match &hole.value.kind {
            Ast::Name(name) if is_bound(&name) => Some(Slot::Recall { binding: name, form: None }),
            Ast::Name(name) => {
                self.drawable(&name.text).map(|table| Slot::Draw { drawn: table.map(Drawn::bare), binding: None })
            }
            Ast::Path { base, name } => {
                bare_name(base).filter(is_bound).map(|binding| Slot::Recall { binding, form: Some(name) })
            }
            Ast::Call { name, arguments } if self.is_table_call(name) => {
                Some(Slot::Draw { drawn: self.called_table(name, arguments), binding: None })
            }
            Ast::Call { name, arguments } if name.text == "roll" && self.names.items.get("roll").is_none() => {
                if arguments.first().is_none_or(|first| arguments.len() > 1 && bare_name(first).is_none()) {
                    return Slot::Expression;
                }
                self.index(name.span, |_| Some(Meaning::BuiltinFunction));
                Some(Slot::Draw { drawn: self.drawn_argument(arguments, "`roll`"), binding: None })
            }
            Ast::Binary { op: BinaryOp::Equal, left, right, .. } => match (bare_name(left), &right.kind) {
                (binding @ Some(_), Ast::Call { name, arguments }) if self.is_table_call(name) => {
                    Some(Slot::Draw { drawn: self.called_table(name, arguments), binding })
                }
                (binding, _) => {
                    let names = binding.zip(bare_name(right).filter(|name| !is_bound(name)));
                    names.and_then(|(binding, table)| self.binding_slot(binding, table))
                }
            },
            _ => None,
        };
        let slot = slot.unwrap_or(Slot::Expression);
        self.index_slot(hole, slot);
        slot
    }

    fn index_slot(&mut self, hole: &ast::Hole, slot: Slot) {
        match (slot, &hole.value.kind) {
            (Slot::Recall { binding, form }, _) => self.index_binding(binding, form),
            (Slot::Draw { binding: Some(binding), .. }, Ast::Binary { right, .. }) => {
                self.index(binding.span, |_| Some(Meaning::Binding(binding.span)));
                bare_name(right).into_iter().for_each(|table| self.index_drawn(table));
            }
            (Slot::Draw { .. }, Ast::Name(table)) => self.index_drawn(table),
            _ => {}
        }
    }

    /// `{word=Name}`, unless it compares. If neither name means anything, a binding was meant.
    fn binding_slot(&mut self, binding: &'a Name, table: &'a Name) -> Option<Slot<'a>> {
        let table = match self.drawable(&table.text) {
            Some(table) => table,
            None if self.has_meaning(&table.text) || self.has_meaning(&binding.text) => return None,
            None => self.named_table(table),
        };
        Some(Slot::Draw { drawn: table.map(Drawn::bare), binding: Some(binding) })
    }

    /// The table or enum that a hole draws from by this name. The inner `None` is a broken one.
    pub(super) fn drawable(&mut self, name: &str) -> Option<Option<usize>> {
        self.names.tables.find(name).or_else(|| match self.defined_type(name)? {
            Ty::Is(Type::Enum(id)) => Some(Some(self.enum_table(id))),
            Ty::Error => Some(None),
            _ => None,
        })
    }

    /// The table that `{binding.form}` names.
    pub(super) fn form(&mut self, form: &Name) -> Option<usize> {
        self.index_drawn(form);
        self.drawable(&form.text).unwrap_or_else(|| self.named_table(form))
    }

    pub(super) fn modifiers(&mut self, hole: &'a ast::Hole, slot: Slot) -> Modifiers<'a> {
        let mut modifiers = Modifiers::default();
        for written in if self.is_choice(hole) { &[][..] } else { &hole.modifiers } {
            let name = &*written.name.text;
            let modifier = Modifier::from_name(name);
            let refusal = |message: String| Diagnostic::error("bad-modifier", written.span, message);
            if modifier.is_none() && SLOT_MODIFIERS.iter().all(|known| known.0 != name) {
                match self.names.items.get(name) {
                    Some(_) => {
                        modifiers.applied.extend(self.own_modifier(written).map(|it| (Applied::Own(it), written)))
                    }
                    None => self.unknown_modifier(&written.name),
                }
            } else if written.argument.is_some() && !modifier.is_some_and(Modifier::takes_count) {
                self.report(
                    refusal(format!("`{name}` takes no argument"))
                        .help(format!("write `|{name}` alone"))
                        .fix(Span { start: written.name.span.start, ..written.span }, name),
                );
            } else if let Some(modifier) = modifier {
                modifiers.applied.push((Applied::BuiltIn(modifier), written));
            } else if !matches!(slot, Slot::Draw { .. }) {
                self.refuse_slot_modifier(hole, written);
            } else if name == "hide" {
                modifiers.hide = true;
            } else {
                let fix = if name == "once" { Fix::Once } else { Fix::Sticky };
                if modifiers.fix == Fix::Fresh || modifiers.fix == fix {
                    modifiers.fix = fix;
                } else {
                    let error = refusal("`once` and `sticky` cannot stand together".into());
                    self.report(error.help("`once` fixes the whole result, and `sticky` only which entry is taken"));
                }
            }
        }
        modifiers
    }

    fn refuse_slot_modifier(&mut self, hole: &ast::Hole, written: &ast::Modifier) {
        // A name that means nothing is probably a misspelt table, and is reported as that.
        let is_unknown = |name: &Name| !self.has_meaning(&name.text);
        if !bare_name(&hole.value).is_some_and(is_unknown) && !matches!(hole.value.kind, Ast::Error) {
            let name = &written.name.text;
            let error = Diagnostic::error("bad-modifier", written.span, format!("`{name}` is only for a draw"));
            let error = error.related(hole.value.span, "this draws from no table");
            self.report(error.help(format!("put it where the table is drawn, as in `{{boss=Name|{name}}}`")));
        }
    }

    fn all_modifiers(&self) -> Vec<&'a str> {
        modifier_names().map(|name| name as &str).chain(self.own_modifier_names()).collect()
    }

    fn near_modifier(&self, name: &str) -> Option<Help> {
        habits::modifier_help(name).or_else(|| self.speller.suggest("", name, self.all_modifiers()))
    }

    fn unknown_modifier(&mut self, name: &Name) {
        let all = || {
            format!(
                "the modifiers are `{}`, and any function of one string",
                modifier_names().collect::<Vec<_>>().join("`, `")
            )
            .into()
        };
        let help = self.near_modifier(&name.text).unwrap_or_else(all);
        self.unknown("unknown-modifier", "modifier", name, Some(help));
    }

    /// Whether a bare name in a hole is a binding, a param or a property.
    fn has_meaning(&self, name: &str) -> bool {
        self.holes.binding(name).is_some() || self.is_param(name) || self.owner_of(name).is_some()
    }

    /// Whether the hole is a list of words to choose from, `{red|green}`, as other generators have.
    fn is_choice(&self, hole: &ast::Hole) -> bool {
        let is_word = |name: &str| !self.all_modifiers().contains(&name) && self.near_modifier(name).is_none();
        hole.modifiers.first().is_some_and(|first| {
            bare_name(&hole.value)
                .is_some_and(|name| self.definition_named(&name.text).is_none() && !self.has_meaning(&name.text))
                && is_word(&first.name.text)
        })
    }

    /// Refuses `ordinal`, `roman` and `spell` on what never prints as a number.
    pub(super) fn check_modified(&mut self, ty: Ty, modifiers: &Modifiers) {
        let mut built_in = modifiers.applied.iter().map_while(|&(applied, written)| match applied {
            Applied::BuiltIn(modifier) => Some((modifier, written)),
            Applied::Own(_) => None,
        });
        let Some((modifier, written)) = built_in.find(|applied| applied.0.needs_number()) else { return };
        if ty == Ty::BOOL || ty.is_entity() || ty.is_enum() {
            let message = format!("`{}` needs a number, but this is {}", modifier.name(), self.describe(ty));
            let help = if ty.is_enum() { "`… + 0` gives an enum's number" } else { "leave the modifier out" };
            self.report(Diagnostic::error("type-mismatch", written.span, message).help(help));
        }
    }
}
