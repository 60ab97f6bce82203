//! Creating entities and writing properties for the host, as one firing that sets off triggers as any other does.

use super::fault::{NO_UNIT, Trap};
use super::{Halt, Host, Machine};
use crate::compile::Loaded;
use crate::compile::op::Field;
use crate::diagnostic::Diagnostic;
use crate::maps::Set;
use crate::program::{HOST_RULE, PropId, Stance, TypeId};
use crate::words::Rng;
use crate::world::ledger::Origin;
use crate::world::table::{Column, Row};

const EDIT: u64 = Rng::label(HOST_RULE);

/// Values for some properties of some entities, all of which the world can hold.
pub(crate) struct Cells {
    pub ty: TypeId,
    /// 0 stands for a new one.
    pub rows: Vec<Row>,
    pub props: Vec<PropId>,
    /// Row by row. A set is its size and then its members, and text is a stored string.
    pub values: Vec<u64>,
}

impl Machine {
    /// It is numbered and counted as [a call](Machine::call_for_host) is, and undone as one is.
    pub(crate) fn edit_for_host(
        &mut self,
        story: &Loaded,
        cells: &Cells,
        (number, repeat): (u32, u64),
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        if self.is_offered() {
            self.new_cascade(NO_UNIT, story.host_rule(), false);
            let why = (number, repeat);
            return self.watch(story, host, &mut |machine, story, host| machine.edit_for_host(story, cells, why, host));
        }
        self.meter.new_year(story.limits.steps);
        self.review_fates(story, host, true)?;
        self.new_cascade(NO_UNIT, story.host_rule(), false);
        self.begin_undoable();
        let key = self.seed.fork(EDIT).fork(self.year() as u64).fork(repeat);
        let fault = match self.edit(story, cells, (number, key), host).and_then(|()| self.broken_fate(story, host)) {
            Ok(None) => {
                self.accept_fates(true);
                return self.let_stand(story, host);
            }
            Ok(Some(fate)) => {
                let fate = &story.program.fates[fate];
                let message = format!("the edit is refused, since it would break the fate `{}`", fate.name);
                Diagnostic::error("broken-fate", fate.span, message)
                    .help("nothing has changed. To allow it, loosen the fate")
            }
            Err(Halt::Fault(fault)) => fault.note("the edit is undone, and has changed nothing"),
            Err(Halt::Cancelled) => return self.let_stand(story, host).and(Err(Halt::Cancelled)),
        };
        self.abandon();
        self.undo(story, host);
        Err(Halt::Fault(fault.into()))
    }

    fn edit(&mut self, story: &Loaded, cells: &Cells, why: (u32, Rng), host: &mut dyn Host) -> Result<(), Halt> {
        let offset = self.store.ledger.firing(self.firing.rule, false, Origin::Calendar, why.0);
        (self.firing.offset, self.firing.words) = (offset, 1);
        let field = |&prop: &PropId| {
            let is_set = story.program.schema.props[prop.index()].is_set;
            let column = if is_set { Column::of_table(cells.ty) } else { story.blueprint.layout.column(prop) };
            (Field { prop, column, watch: story.code.watches[prop.index()] }, is_set)
        };
        let (fields, mut values) = (Vec::from_iter(cells.props.iter().map(field)), &cells.values[..]);
        for &row in &cells.rows {
            self.edit_row(story, (cells.ty, row), &fields, &mut values).map_err(|it| self.halt_between(story, it))?;
            self.meter.spend(1 + fields.len() / 8);
            self.check_between(story, host)?;
        }
        if !self.changes.close(0, why.1, self.counters.stamp()) {
            self.store.ledger.drop_if_idle(offset, 1);
        }
        let mut registers = std::mem::take(&mut self.registers);
        let trigger = self.next_trigger(&story.code, &mut registers);
        self.registers = registers;
        trigger.map_or(Ok(()), |entry| self.execute(story, host, entry))
    }

    fn edit_row(
        &mut self,
        story: &Loaded,
        (ty, given): (TypeId, Row),
        fields: &[(Field, bool)],
        values: &mut &[u64],
    ) -> Result<(), Trap> {
        let declared = &story.program.schema.types[ty.index()];
        let row = if given == 0 { self.create(story, ty, Stance::Plain)? } else { given };
        let (name, stores_name) = (declared.name_prop, story.survey.stores(declared.name_prop));
        if given == 0 && stores_name && fields.iter().all(|(field, _)| field.prop != name) {
            let default = self.default_name(story, ty, row);
            self.store.write(name, story.blueprint.layout.column(name), row, default);
        }
        for (field, is_set) in fields {
            let mut value = *values.split_off_first().expect("each cell has a value");
            if *is_set {
                self.replace_members(field, row, values.split_off(..value as usize).expect("they are all there"));
                continue;
            } else if field.prop == name {
                self.named.note(ty, value, row);
                value = if value == 0 && stores_name { self.default_name(story, ty, row) } else { value };
            } else if declared.parents.contains(&field.prop) {
                self.kin.note_parent(ty, row.into(), value);
            }
            self.set(field, row, value);
        }
        if given == 0 { self.check_key(story, ty, row) } else { Ok(()) }
    }

    /// Those that stay keep their places.
    fn replace_members(&mut self, field: &Field, row: Row, members: &[u64]) {
        let mut gone = Set::from_iter(self.store.sets(field.prop).members(row));
        if !gone.is_empty() {
            members.iter().for_each(|member| _ = gone.swap_remove(member));
        }
        gone.into_iter().for_each(|member| self.put_member(field, row, member, false));
        members.iter().for_each(|&member| self.put_member(field, row, member, true));
    }
}

impl Cells {
    /// Each value with its property. A set's size is none.
    pub(crate) fn each<'a>(&'a self, story: &'a Loaded) -> impl Iterator<Item = (usize, PropId)> + 'a {
        let (mut props, mut at) = (self.props.iter().cycle(), 0);
        std::iter::from_fn(move || {
            let (&first, &prop) = (self.values.get(at)?, props.next()?);
            let is_set = story.program.schema.props[prop.index()].is_set;
            let start = at + usize::from(is_set);
            at = start + if is_set { first as usize } else { 1 };
            Some((start..at).map(move |place| (place, prop)))
        })
        .flatten()
    }

    /// What no story could do either, if it does any such thing.
    pub(crate) fn flaw(&self, story: &Loaded) -> Option<String> {
        let schema = &story.program.schema;
        let (declared, name) = (&schema.types[self.ty.index()], |prop: &PropId| &schema.props[prop.index()].name);
        let (creates, is_key) = (self.rows.contains(&0), |prop: &&PropId| declared.key.contains(prop));
        let needs_value = |prop: PropId| {
            let held = &schema.props[prop.index()];
            held.ty.is_nullable() && (held.is_set || declared.key.contains(&prop))
        };
        let is_null = |&(at, prop): &(usize, PropId)| self.values[at] == 0 && needs_value(prop);
        Some(if creates && declared.singleton {
            format!("`{}` is a singleton: set the properties of its one entity", declared.name)
        } else if let Some(prop) = self.props.iter().find(|&&prop| schema.is_clock(prop)) {
            format!("`{}` is part of the clock, which moves by itself", name(prop))
        } else if let Some(prop) = self.props.iter().find(is_key).filter(|_| self.rows.iter().any(|&row| row != 0)) {
            format!("`{}` is part of a key, and is fixed once its entity is created", name(prop))
        } else if let Some(prop) = declared.key.iter().find(|prop| creates && !self.props.contains(prop)) {
            format!("a new `{}` needs `{}`, which is part of its key", declared.name, name(prop))
        } else {
            let has_any = self.props.iter().any(|&prop| needs_value(prop));
            let (_, prop) = has_any.then(|| self.each(story).find(is_null))??;
            let what = if schema.props[prop.index()].is_set { "a set" } else { "part of a key" };
            format!("`{}` is {what}, and cannot hold `null`", name(&prop))
        })
    }
}
