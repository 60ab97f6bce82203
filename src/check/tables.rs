//! Tables: their entries become the pools of a grammar.

use super::Checker;
use super::arguments::Drawn;
use super::constants::unwrapped;
use super::contexts::{Hole, Reach};
use super::effects::Deed;
use super::scope::Frame;
use super::slots::{Applied, Binding, Modifiers, Slot, modified};
use super::types::{Ty, Typed, constant_value, node};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::maps::Set;
use crate::program::{self, Draw, EnumId, Expr, ExprKind, Part, Type};
use crate::syntax::ast::{self, Definition, ExprKind as Ast, Name, Piece};
use crate::words::{EntryDef, Fix, LoanDef, ModifierDef, PieceDef, PoolDef, PoolId, SlotDef};

#[derive(Clone)]
pub(super) struct Table<'a> {
    pub name: &'a str,
    pub was: Vec<String>,
    pub span: Span,
    pub attributes: &'a [ast::Attribute],
    pub written_parameters: &'a [ast::Parameter],
    pub parameters: Vec<(&'a Name, Ty)>,
    /// None for an enum's table.
    pub entries: &'a [ast::Entry],
    /// Entries or attributes may have been lost to another fault.
    pub incomplete: bool,
    is_imported: bool,
    /// The type of its entries.
    pub ty: Ty,
    values: Vec<u64>,
    /// If it is a deck or a distinct table of values, the first draw from it outside prose.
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
    /// Each binding that an expression in its entry reads, by where it is made, with the table of the form.
    pub loans: Set<(Span, Option<usize>)>,
    /// The draws in prose from such tables.
    printed: Vec<(usize, Span)>,
}

impl<'a> Tables<'a> {
    pub(super) fn declare(
        &mut self,
        definition: &'a Definition,
        parameters: &'a [ast::Parameter],
        entries: &'a [ast::Entry],
    ) -> usize {
        let index = self.add(&definition.name.text, definition.name.span);
        let table = &mut self.all[index];
        (table.attributes, table.entries, table.incomplete) = (&definition.attributes, entries, definition.incomplete);
        table.written_parameters = parameters;
        table.is_imported = entries.first().is_some_and(|first| definition.span.to(first.span) != definition.span);
        index
    }

    fn add(&mut self, name: &'a str, span: Span) -> usize {
        let (ty, values, reach) = (Ty::TEXT, vec![], Reach::default());
        self.all.push(Table {
            name,
            was: vec![],
            span,
            attributes: &[],
            written_parameters: &[],
            parameters: vec![],
            entries: &[],
            incomplete: false,
            is_imported: false,
            ty,
            values,
            used_up: None,
            reach,
        });
        self.pools.push(PoolDef { name: name.to_owned(), ..PoolDef::default() });
        self.all.len() - 1
    }

    pub(super) fn lowered(&self) -> Vec<program::Table> {
        let lower = |(table, pool): (&Table, &PoolDef)| program::Table {
            name: table.name.to_owned(),
            was: table.was.clone(),
            luck: pool.luck.clone().unwrap_or_else(|| table.name.to_owned()),
            span: table.span,
            values: table.values.clone(),
        };
        self.all.iter().zip(&self.pools).map(lower).collect()
    }
}

fn plain_entry(text: String) -> EntryDef {
    EntryDef { weight: 1, pieces: vec![PieceDef::Literal(text)], ..EntryDef::default() }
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
        for table in 0..written {
            self.resolve_parameters(table);
            self.entry_values(table);
        }
        for table in 0..written {
            self.contexts.surveyed = table;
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
        if !matches!(ty, Ty::TEXT | Ty::Error) && std::mem::take(&mut self.tables.pools[table].invent) {
            let error = Diagnostic::error("bad-example", first, "`@invent` makes words, but this entry is no string");
            self.report(error.help("list examples in quotes, or remove `@invent`"));
        }
        for (value, entry) in values.into_iter().zip(entries) {
            let pieces = match value {
                None => vec![],
                Some(value) => vec![self.constant_piece(table, value, entry.value.span)],
            };
            self.tables.pools[table].entries.push(EntryDef { weight: 1, pieces, ..EntryDef::default() });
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
            for (position, piece) in written.iter().enumerate() {
                let piece = match piece {
                    Piece::Text(text) => {
                        // A line of an imported list has no quotes, and can have no hole.
                        if !self.tables.all[table].is_imported {
                            self.warn_of_missing_hole(text, entry.value.span);
                        }
                        PieceDef::Literal(text.clone())
                    }
                    Piece::Hole(hole) => self.piece(hole, &mut reach),
                };
                let lowered = &mut self.tables.pools[table].entries[index];
                lowered.pieces.push(piece);
                lowered.loans.extend(self.contexts.loans.drain(..).map(|loan| LoanDef { piece: position, ..loan }));
            }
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
            Slot::Draw { drawn, binding } => {
                let (table, known) = (drawn.map(|drawn| drawn.table), reach.draws.len());
                let mut arguments = None;
                match drawn {
                    Some(Drawn { table, arguments: [] }) if self.tables.all[table].parameters.is_empty() => {
                        reach.slots.push(table);
                        self.begin(Frame::default());
                        self.in_hole(|this| this.note_draw(table, hole.span));
                    }
                    Some(drawn) => {
                        let id = self.survey(Hole::Arguments(drawn, hole.span), reach).id;
                        arguments = Some((id, self.drawn_names(&reach.draws[known..])));
                    }
                    None => {}
                }
                if let Some(name) = binding {
                    self.holes.bind(&name.text, Binding { table, local: None, span: name.span });
                }
                PieceDef::Slot(SlotDef {
                    pool: table.map_or(String::new(), |table| self.tables.pools[table].name.clone()),
                    binding: binding.map(|name| name.text.clone()),
                    once: written.fix == Fix::Once,
                    sticky: written.fix == Fix::Sticky,
                    hide: written.hide,
                    arguments,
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
        let lower = |&(applied, written): &(_, &'a ast::Modifier)| {
            let modifier = match applied {
                Applied::BuiltIn(modifier) => modifier,
                Applied::Own(routine) => {
                    return Some(ModifierDef::Own(self.survey(Hole::Own(routine, written.span), reach).id));
                }
            };
            let Some(count) = &written.argument else { return Some(ModifierDef::BuiltIn { modifier, count: None }) };
            let count = self.survey(Hole::Count(count), reach);
            let Some(constant) = count.expr.as_ref().filter(|_| !count.is_open).and_then(constant_value) else {
                return Some(ModifierDef::BuiltIn { modifier, count: Some(count.id) });
            };
            reach.holes.pop();
            (constant != 1.0).then_some(ModifierDef::BuiltIn { modifier, count: None })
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
            _ if surveyed.is_open || modifiers.iter().any(|modifier| modifier.fixed().is_none()) => None,
            [Part::Literal(text)] => Some(text.to_string()),
            [Part::Value(value)] => self.printed(value),
            _ => None,
        };
        let Some(constant) = constant else {
            return PieceDef::Hole { hole: surveyed.id, modifiers, draws: self.drawn_names(&reach.draws[known..]) };
        };
        reach.holes.pop();
        PieceDef::Literal(modified(&constant, modifiers.iter().filter_map(ModifierDef::fixed)))
    }

    fn drawn_names(&self, draws: &[(usize, Vec<&str>)]) -> Vec<String> {
        draws.iter().map(|draw| self.tables.pools[draw.0].name.clone()).collect()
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

    pub(super) fn roll(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let drawn = self.drawn_argument(arguments, "`roll`");
        self.value_of(drawn, &arguments[1..], span)
    }

    /// A draw that gives a value of the table's own type. `rest` is checked if no table was found.
    pub(super) fn value_of(&mut self, drawn: Option<Drawn<'a>>, rest: &'a [ast::Expr], span: Span) -> Typed {
        let Some(drawn) = drawn else { return self.failed_call(rest, span) };
        let ty = self.tables.all[drawn.table].ty;
        Typed { expr: self.draw(drawn, Fix::Fresh, ty.lowered(), span), ty }
    }

    pub(super) fn exhausted(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let Some(drawn @ Drawn { table, .. }) = self.drawn_argument(arguments, "`exhausted`") else {
            return Typed::error(span);
        };
        let Table { name, span: defined, incomplete, .. } = self.tables.all[table];
        if self.tables.pools[table].distinct.is_none() && !incomplete {
            let error = Diagnostic::error("not-distinct", arguments[0].span, format!("`{name}` never runs out"));
            let error = error.related(defined, "this table may repeat itself");
            self.report(error.help(format!("write `@distinct` before `table {name}`")));
        }
        let Some(values) = self.arguments(drawn, span) else { return Typed::error(span) };
        let draw = self.lowered_draw(table, Some(values), Fix::Fresh, span);
        self.contexts.only_looked();
        node(ExprKind::Exhausted(Box::new(draw)), Type::Bool, span).into()
    }

    /// A draw from a table, as text or as one of its values.
    pub(super) fn draw(&mut self, drawn: Drawn<'a>, fix: Fix, ty: Type, span: Span) -> Expr {
        let (values, uses_up) = (self.arguments(drawn, span), self.note_draw(drawn.table, span));
        node(ExprKind::Draw(Box::new(Draw { uses_up, ..self.lowered_draw(drawn.table, values, fix, span) })), ty, span)
    }

    /// A draw that counts as no deed of the story. It has no `arguments` after a fault in them.
    pub(super) fn lowered_draw(&mut self, table: usize, arguments: Option<Vec<Expr>>, fix: Fix, span: Span) -> Draw {
        if fix != Fix::Fresh {
            self.tables.fixed.push((table, fix, span));
        }
        let context = arguments
            .and_then(|arguments| self.context(table, span).map(|(id, others)| (id, [arguments, others].concat())));
        Draw { pool: PoolId(table as u32), fix, uses_up: false, is_slot: false, context, forms: vec![] }
    }

    /// What is left in a deck or a distinct table of values decides later fate, so using one up outside prose is an effect.
    fn note_draw(&mut self, table: usize, span: Span) -> bool {
        if (self.tables.pools[table].deck || self.tables.pools[table].distinct.is_some())
            && !matches!(self.tables.all[table].ty, Ty::TEXT | Ty::Error)
        {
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
