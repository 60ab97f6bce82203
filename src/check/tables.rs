//! Tables: their entries become the pools of a grammar.

use super::Checker;
use super::constants::unwrapped;
use super::contexts::{Hole, Reach};
use super::effects::Deed;
use super::scope::Frame;
use super::slots::{Binding, Modifiers, Slot, modified};
use super::types::{Ty, Typed, constant_value, node};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{self, Draw, EnumId, Expr, ExprKind, Part, Type};
use crate::syntax::ast::{self, Definition, ExprKind as Ast, Name, Piece};
use crate::words::{EntryDef, Fix, ModifierDef, PieceDef, PoolDef, PoolId, SlotDef};

#[derive(Clone)]
pub(super) struct Table<'a> {
    pub name: &'a str,
    pub span: Span,
    pub attributes: &'a [ast::Attribute],
    /// None for an enum's table.
    pub entries: &'a [ast::Entry],
    /// Entries or attributes may have been lost to another fault.
    pub incomplete: bool,
    /// The type of its entries.
    pub ty: Ty,
    values: Vec<u64>,
    /// If it is a distinct table of values, the first draw from it outside prose.
    used_up: Option<Span>,
    pub reach: Reach<'a>,
}

#[derive(Clone, Default)]
pub(super) struct Tables<'a> {
    /// The story's tables, then the enums that strings draw from.
    pub all: Vec<Table<'a>>,
    /// One for each table.
    pub pools: Vec<PoolDef>,
    /// Draws with `once` or `sticky` outside a table's slots, to be judged by the grammar.
    pub fixed: Vec<(usize, Fix, Span)>,
    /// Likewise each `{binding.Form}`: the bound table and the form's.
    pub recalls: Vec<(usize, usize, Span)>,
    /// The draws in prose from distinct tables of values.
    printed: Vec<(usize, Span)>,
}

impl<'a> Tables<'a> {
    pub(super) fn declare(&mut self, definition: &'a Definition, entries: &'a [ast::Entry]) -> usize {
        let index = self.add(&definition.name.text, definition.name.span);
        let table = &mut self.all[index];
        (table.attributes, table.entries, table.incomplete) = (&definition.attributes, entries, definition.incomplete);
        index
    }

    fn add(&mut self, name: &'a str, span: Span) -> usize {
        let (ty, values, reach) = (Ty::TEXT, vec![], Reach::default());
        self.all.push(Table {
            name,
            span,
            attributes: &[],
            entries: &[],
            incomplete: false,
            ty,
            values,
            used_up: None,
            reach,
        });
        self.pools.push(PoolDef { name: name.to_owned(), ..PoolDef::default() });
        self.all.len() - 1
    }

    pub(super) fn lowered(&self) -> Vec<program::Table> {
        let lower = |table: &Table| program::Table {
            name: table.name.to_owned(),
            span: table.span,
            values: table.values.clone(),
        };
        self.all.iter().map(lower).collect()
    }
}

fn plain_entry(text: String) -> EntryDef {
    EntryDef { weight: 1, guard: None, pieces: vec![PieceDef::Literal(text)] }
}

/// A slot that names no pool, which the grammar takes as a sign to say no more about its entry.
fn broken_piece() -> PieceDef {
    PieceDef::Slot(SlotDef::default())
}

impl<'a> Checker<'a> {
    pub(super) fn enum_table(&mut self, id: EnumId) -> usize {
        let info = &mut self.enums[id.index()];
        *info.table.get_or_insert_with(|| {
            let index = self.tables.add(info.name, info.span);
            let values = &self.schema.enums[id.index()].values;
            self.tables.pools[index].entries = values.iter().cloned().map(plain_entry).collect();
            let table = &mut self.tables.all[index];
            (table.ty, table.incomplete) = (Ty::Is(Type::Enum(id)), info.incomplete);
            table.values = (1..=values.len() as u64).collect();
            index
        })
    }

    /// A host may draw from any enum, and cannot add to the grammar.
    pub(super) fn add_enum_tables(&mut self) {
        for id in 0..if self.has_failed() { 0 } else { self.enums.len() } {
            if self.names.tables.get(self.enums[id].name).is_none() {
                self.enum_table(EnumId(id as u32));
            }
        }
    }

    pub(super) fn check_tables(&mut self) {
        let written = self.tables.all.len();
        // A hole may roll any table, so all their types come first.
        (0..written).for_each(|table| self.entry_values(table));
        for table in 0..written {
            for (index, entry) in self.tables.all[table].entries.iter().enumerate() {
                self.entry(table, index, entry);
            }
        }
        self.find_needs();
    }

    /// Finds a table's type, and starts each of its entries. Those that are no strings are then whole.
    fn entry_values(&mut self, table: usize) {
        let entries = self.tables.all[table].entries;
        let (mut ty, mut first) = (Ty::Never, Span::default());
        let mut values = Vec::with_capacity(entries.len());
        for entry in entries {
            let span = entry.value.span;
            let is_template = matches!(unwrapped(&entry.value).kind, Ast::String(_));
            let value = (!is_template).then(|| self.entry_value(&entry.value));
            let own = value.as_ref().map_or(Ty::TEXT, |value| value.ty);
            match ty.unify(own) {
                Some(both) if both != ty => (ty, first) = (both, span),
                Some(_) => {}
                None => {
                    let (this, that) = (self.describe(own), self.describe(ty));
                    let message = format!("this entry is {this}, but an earlier one is {that}");
                    let error = Diagnostic::error("type-mismatch", span, message).label(this).related(first, that);
                    self.report(error.help("the entries of a table have one type. A weight is written `3 => 'text'`"));
                    ty = Ty::Error;
                }
            }
            values.push(value);
        }
        let ty = if matches!(ty, Ty::Is(_)) { ty } else { Ty::Error };
        self.tables.all[table].ty = ty;
        for (value, entry) in values.into_iter().zip(entries) {
            let pieces = match value {
                None => vec![],
                Some(value) => vec![self.constant_piece(table, value, entry.value.span)],
            };
            self.tables.pools[table].entries.push(EntryDef { weight: 1, guard: None, pieces });
        }
    }

    fn entry_value(&mut self, written: &'a ast::Expr) -> Typed {
        let is_table = |name: &&Name| self.names.tables.get(&name.text).is_some() && !self.is_param(&name.text);
        if let Some(name) = super::constants::bare_name(written).filter(is_table) {
            let error = Diagnostic::error("not-a-literal", written.span, "an entry must be a literal or a param");
            let string = format!("'{{{}}}'", name.text);
            self.report(error.help(Help::replacing(format!("to draw from that table, write `{string}`"), string)));
            return Typed::error(written.span);
        }
        self.constant_for(written, "an entry", Ty::TEXT)
    }

    fn constant_piece(&mut self, table: usize, value: Typed, span: Span) -> PieceDef {
        let ty = self.tables.all[table].ty;
        let is_null = value.ty == Ty::Null;
        let value = self.convert(value, ty);
        if let (ExprKind::Const(bits), false) = (&value.kind, ty == Ty::TEXT) {
            self.tables.all[table].values.push(*bits);
        } else if is_null {
            let error = Diagnostic::error("type-mismatch", span, "only a table of an enum's values can hold `null`");
            self.report(error.help("for no text, write `''`"));
        }
        self.printed(&value).map_or_else(broken_piece, PieceDef::Literal)
    }

    /// How a constant prints.
    fn printed(&self, value: &Expr) -> Option<String> {
        let bits = match &value.kind {
            ExprKind::Literal(text) => return Some(text.to_string()),
            &ExprKind::Const(bits) => bits,
            _ => return None,
        };
        let decimals = || {
            let fixed = format!("{:.2}", f64::from_bits(bits));
            let short = fixed.trim_end_matches('0').trim_end_matches('.');
            if short == "-0" { "0" } else { short }.to_owned()
        };
        Some(match value.ty {
            Type::Bool => (bits != 0).to_string(),
            Type::Number => (bits as i64).to_string(),
            Type::Float => decimals(),
            Type::Percentage => decimals() + "%",
            Type::Enum(_) if bits == 0 => "unknown".into(),
            Type::Enum(id) => self.schema.enums[id.index()].values[bits as usize - 1].clone(),
            _ => return None,
        })
    }

    fn entry(&mut self, table: usize, index: usize, entry: &'a ast::Entry) {
        let weight = entry.weight.as_ref().map_or(1, |weight| self.entry_weight(weight));
        // What a removed entry reaches is checked, and then forgotten.
        let mut removed = Reach::default();
        let mut reach = std::mem::take(if weight == 0 { &mut removed } else { &mut self.tables.all[table].reach });
        let guard = entry.guard.as_ref().map(|guard| self.survey(Hole::Guard(guard), &mut reach).id);
        if let Ast::String(written) = &unwrapped(&entry.value).kind {
            let pieces = written.iter().map(|piece| match piece {
                Piece::Text(text) => {
                    self.warn_of_missing_hole(text, entry.value.span);
                    PieceDef::Literal(text.clone())
                }
                Piece::Hole(hole) => self.piece(hole, &mut reach),
            });
            let pieces = pieces.collect();
            self.tables.pools[table].entries[index].pieces = pieces;
            self.holes.end_bindings(0);
        }
        if weight > 0 {
            self.tables.all[table].reach = reach;
        }
        let lowered = &mut self.tables.pools[table].entries[index];
        (lowered.weight, lowered.guard) = (weight, guard);
    }

    fn entry_weight(&mut self, written: &'a ast::Expr) -> u64 {
        let refusal = |help| {
            Diagnostic::error("bad-weight", written.span, "an entry's weight must be a whole number, 0 or more")
                .help(help)
        };
        let slip = match written.kind {
            Ast::String(_) => Some("the weight comes first: `3 => 'text'`"),
            Ast::Binary { op: ast::BinaryOp::Subtract, .. } => {
                Some("a weight is no range: for a roll of 1-3, write `3 => …`")
            }
            _ => None,
        };
        if let Some(help) = slip {
            self.report(refusal(help));
            return 1;
        }
        let weight = self.constant(written, "an entry's weight");
        match (&weight.expr.kind, weight.ty, constant_value(&weight.expr)) {
            (&ExprKind::Const(bits), Ty::NUMBER, _) if bits as i64 >= 0 => return bits,
            (_, ty, Some(weight)) if ty.lowered().is_float() && weight >= 0.0 && weight.fract() == 0.0 => {
                return weight as u64;
            }
            (_, Ty::Error, _) => {}
            _ => self.report(refusal("only the ratios matter: for 0.5 against 1, write 1 against 2")),
        }
        1
    }

    fn piece(&mut self, hole: &'a ast::Hole, reach: &mut Reach<'a>) -> PieceDef {
        let slot = self.slot(hole);
        let written = self.modifiers(hole, slot);
        let modifiers = self.modifier_defs(&written, reach);
        match slot {
            Slot::Draw { table, binding } => {
                if let Some(name) = binding {
                    self.holes.bind(&name.text, Binding { table, local: None, span: name.span });
                }
                if let Some(table) = table {
                    reach.slots.push(table);
                    self.begin(Frame::default());
                    self.in_hole(|this| this.note_draw(table, hole.span));
                }
                PieceDef::Slot(SlotDef {
                    pool: table.map_or(String::new(), |table| self.tables.pools[table].name.clone()),
                    binding: binding.map(|name| name.text.clone()),
                    once: written.fix == Fix::Once,
                    sticky: written.fix == Fix::Sticky,
                    hide: written.hide,
                    modifiers,
                })
            }
            Slot::Recall { form: Some(form), .. } if self.form(form).is_none() => broken_piece(),
            Slot::Recall { binding, form } => {
                PieceDef::Recall { binding: binding.text.clone(), form: form.map(|form| form.text.clone()), modifiers }
            }
            Slot::Expression => self.expression_piece(hole, modifiers, reach),
        }
    }

    fn modifier_defs(&mut self, modifiers: &Modifiers<'a>, reach: &mut Reach<'a>) -> Vec<ModifierDef> {
        let lower = |&(modifier, written): &(_, &'a ast::Modifier)| {
            let Some(count) = &written.argument else { return Some(ModifierDef { modifier, count: None }) };
            let count = self.survey(Hole::Count(count), reach);
            let Some(constant) = count.expr.as_ref().filter(|_| !count.is_open).and_then(constant_value) else {
                return Some(ModifierDef { modifier, count: Some(count.id) });
            };
            reach.holes.pop();
            (constant != 1.0).then_some(ModifierDef { modifier, count: None })
        };
        modifiers.applied.iter().filter_map(lower).collect()
    }

    /// A param or another constant becomes literal text, so that it is no context slot.
    fn expression_piece(
        &mut self,
        hole: &'a ast::Hole,
        modifiers: Vec<ModifierDef>,
        reach: &mut Reach<'a>,
    ) -> PieceDef {
        let known = reach.draws.len();
        let surveyed = self.survey(Hole::Text(hole), reach);
        let Some(Expr { kind: ExprKind::Text(parts), .. }) = surveyed.expr else { return broken_piece() };
        let constant = match &parts[..] {
            _ if surveyed.is_open || modifiers.iter().any(|modifier| modifier.count.is_some()) => None,
            [Part::Literal(text)] => Some(text.to_string()),
            [Part::Value(value)] => self.printed(value),
            _ => None,
        };
        let Some(constant) = constant else {
            let draws = reach.draws[known..].iter().map(|draw| self.tables.pools[draw.0].name.clone()).collect();
            return PieceDef::Hole { hole: surveyed.id, modifiers, draws };
        };
        reach.holes.pop();
        PieceDef::Literal(modified(&constant, modifiers.iter().map(|def| def.modifier)))
    }

    /// The table with this name, or else an error.
    pub(super) fn named_table(&mut self, name: &Name) -> Option<usize> {
        self.index_drawn(name);
        self.names.tables.find(&name.text).unwrap_or_else(|| {
            let text = &*name.text;
            let help = (self.definition_named(text).and_then(|_| self.usage_help(text)).map(Help::words_only))
                .or_else(|| self.speller.suggest("", text, self.names.tables.names()))
                .unwrap_or_else(|| format!("define it: `table {text} {{ '…', '…' }}`").into());
            self.unknown("unknown-table", "table", name, Some(help));
            None
        })
    }

    pub(super) fn table_argument(&mut self, argument: &'a ast::Expr, needs: &str) -> Option<usize> {
        let name = self.name_argument(argument, needs, "a table")?;
        self.named_table(name)
    }

    pub(super) fn roll(&mut self, argument: &'a ast::Expr, span: Span) -> Typed {
        let Some(table) = self.table_argument(argument, "`roll`") else { return Typed::error(span) };
        let ty = self.tables.all[table].ty;
        Typed { expr: self.draw(table, Fix::Fresh, ty.lowered(), span), ty }
    }

    pub(super) fn exhausted(&mut self, argument: &'a ast::Expr, span: Span) -> Typed {
        let Some(table) = self.table_argument(argument, "`exhausted`") else { return Typed::error(span) };
        let Table { name, span: defined, incomplete, .. } = self.tables.all[table];
        if self.tables.pools[table].distinct.is_none() && !incomplete {
            let error = Diagnostic::error("not-distinct", argument.span, format!("`{name}` never runs out"));
            let error = error.related(defined, "this table may repeat itself");
            self.report(error.help(format!("write `@distinct` before `table {name}`")));
        }
        node(ExprKind::Exhausted(PoolId(table as u32)), Type::Bool, span).into()
    }

    /// A draw from a table, as text or as one of its values.
    pub(super) fn draw(&mut self, table: usize, fix: Fix, ty: Type, span: Span) -> Expr {
        let uses_up = self.note_draw(table, span);
        let mut drawn = self.bare_draw(table, fix, ty, span);
        if let ExprKind::Draw(draw) = &mut drawn.kind {
            draw.uses_up = uses_up;
        }
        drawn
    }

    /// A draw that counts as no deed of the story.
    pub(super) fn bare_draw(&mut self, table: usize, fix: Fix, ty: Type, span: Span) -> Expr {
        if fix != Fix::Fresh {
            self.tables.fixed.push((table, fix, span));
        }
        let context = self.context(table, span);
        let draw = Draw { pool: PoolId(table as u32), fix, uses_up: false, context, forms: vec![] };
        node(ExprKind::Draw(Box::new(draw)), ty, span)
    }

    /// What is left in a distinct table of values decides later fate, so using one up outside prose is an effect.
    fn note_draw(&mut self, table: usize, span: Span) -> bool {
        if self.tables.pools[table].distinct.is_some() && !matches!(self.tables.all[table].ty, Ty::TEXT | Ty::Error) {
            if !self.frame.restrictions.any() {
                self.tables.all[table].used_up.get_or_insert(span);
                return true;
            }
            self.tables.printed.extend((!self.frame.restrictions.is_pure()).then_some((table, span)));
        }
        self.deed(Deed::Draw, span, "draws from a table");
        false
    }

    /// Refuses prose that would take values away from the rules.
    pub(super) fn check_used_up(&mut self) {
        for (table, span) in std::mem::take(&mut self.tables.printed) {
            let Table { name, used_up: Some(rolled), .. } = self.tables.all[table] else { continue };
            let message = format!("text may not use up values of `{name}`, since a rule draws them too");
            let error = Diagnostic::error("effect-in-prose", span, message).related(rolled, "drawn for a rule here");
            self.report(error.help(format!("draw first with `var $x = roll({name})`, and use `$x` here")));
        }
    }
}
