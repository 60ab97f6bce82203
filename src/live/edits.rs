//! The game's own data: entities that a host creates, and properties that it sets.

use super::{Called, World};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::handles::{Entity, Value};
use crate::program::{HOST_RULE, PropId, TypeId};
use crate::run::{Cells, Halt, Host, Loose, Unfit, loose};
use crate::save::Deed;
use crate::world::table::{Row, Table};

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error("bad-edit", Span::NOWHERE, message)
}

impl World {
    /// Creates so many entities of a type. `values` has one for each of `properties` for the first entity, then for the
    /// second, and so on. They are as for [`call_with`](World::call_with), and a set takes a [`Value::Set`].
    ///
    /// It is one firing in the history, after which the triggers run. In all else it is like a call.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, Value, World, WorldOptions};
    ///
    /// let text = "entity Tile { prop height: number }
    ///     trigger flood {
    ///         when Tile $t: (height < 0)
    ///         record('{$t} floods')
    ///     }";
    /// let story = Story::load(Source::new("tiles.moi", text), &LoadOptions::default())?;
    /// let mut world = World::savable(&story, 42, WorldOptions::default());
    /// let tiles = world.create("Tile", 3, &["height"], &[4, 9, 2].map(Value::Number), &mut ())?.created;
    /// world.set(&tiles[2..], &["height"], &[Value::Number(-1)], &mut ())?;
    /// assert!(world.records().map(|record| record.text()).eq(["Tile 3 floods"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Gives the name or the value that does not fit, a trigger's fault, or the fate that it would break. The world is
    /// then as it was.
    pub fn create(
        &mut self,
        type_name: &str,
        count: usize,
        properties: &[&str],
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<Called, Box<LoadError>> {
        self.edit(host, |world| {
            let ty = world.editable_type(type_name)?;
            if count as u64 > u64::from(Table::MOST).min(world.story.limits().memory_bytes / 8) {
                return Err(refusal(format!("{count} entities are more than a world may hold")).into());
            }
            world.cells(ty, vec![0; count], properties, values)
        })
    }

    /// Sets properties of entities that have one type, with `values` as for [`create`](World::create). A set gets just the
    /// members given. Triggers see all the writes together, as they do those of an event.
    ///
    /// # Errors
    ///
    /// As `create`.
    pub fn set(
        &mut self,
        entities: &[Entity],
        properties: &[&str],
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<Called, Box<LoadError>> {
        self.edit(host, |world| {
            let first = entities.first().ok_or_else(|| refusal("no entity is given to set properties of".into()))?;
            let ty = world.editable_type(first.type_name())?;
            let count = world.machine.store.tables[ty.index()].count();
            let row = |it: &Entity| match it.type_name() == first.type_name() {
                true if (1..=count).contains(&it.row) => Ok(it.row),
                true => Err(Box::new(refusal(format!("this world does not hold {it}")))),
                false => Err(refusal(format!("{first} and {it} differ in type")).help("set each type apart").into()),
            };
            world.cells(ty, entities.iter().map(row).collect::<Result<_, _>>()?, properties, values)
        })
    }

    fn edit(
        &mut self,
        host: &mut dyn Host,
        cells: impl FnOnce(&mut World) -> Result<Cells, Box<Diagnostic>>,
    ) -> Result<Called, Box<LoadError>> {
        let made = self.be_at_rest("be edited", host).and_then(|()| {
            let cells = cells(self).map_err(Halt::Fault)?;
            self.called(|world| world.apply(&cells, host))
        });
        made.map_err(|halt| self.story.failure(halt))
    }

    pub(super) fn apply(&mut self, cells: &Cells, host: &mut dyn Host) -> Result<(), Halt> {
        let (story, schema) = (&self.story.0, &self.story.0.program.schema);
        let ty = &schema.types[cells.ty.index()].name;
        let names = Vec::from_iter(cells.props.iter().map(|prop| &*schema.props[prop.index()].name)).join(", ");
        let text = match cells.rows[..] {
            [row @ (1..)] => format!("set {names} of {ty}:{row}"),
            [(1..), ..] => format!("set {names} of {} {ty}", cells.rows.len()),
            _ if names.is_empty() => format!("create {} {ty}", cells.rows.len()),
            _ => format!("create {} {ty} with {names}", cells.rows.len()),
        };
        let deed = Deed::edit(story, &self.machine.store, self.now(), &text, cells);
        let rule = (story.host_rule(), HOST_RULE.into());
        self.act(deed, text, rule, |machine, story, counts| machine.edit_for_host(story, cells, counts, host))
    }

    fn editable_type(&self, name: &str) -> Result<TypeId, Box<Diagnostic>> {
        let types = self.story.types().filter(|ty| ty.gone_since().is_none());
        types.clone().find(|ty| ty.name() == name).map(|ty| ty.id).ok_or_else(|| {
            let all = Vec::from_iter(types.map(|ty| ty.name())).join(", ");
            refusal(format!("the story has no type `{name}`")).help(format!("its types are {all}")).into()
        })
    }

    fn editable_props(&self, ty: TypeId, names: &[&str]) -> Result<Vec<PropId>, Box<Diagnostic>> {
        let schema = &self.story.0.program.schema;
        let (declared, name) = (&schema.types[ty.index()], |prop: &PropId| &*schema.props[prop.index()].name);
        let all = declared.props.iter().filter(|prop| schema.props[prop.index()].gone.is_none());
        let find = |&wanted: &&str| {
            all.clone().find(|prop| name(prop) == wanted).copied().ok_or_else(|| {
                let help = format!("it has {}", Vec::from_iter(all.clone().map(name)).join(", "));
                Box::new(refusal(format!("`{}` has no property `{wanted}`", declared.name)).help(help))
            })
        };
        names.iter().map(find).collect()
    }

    fn cells(&mut self, ty: TypeId, rows: Vec<Row>, names: &[&str], given: &[Value]) -> Result<Cells, Box<Diagnostic>> {
        let (props, wanted) = (self.editable_props(ty, names)?, rows.len().saturating_mul(names.len()));
        if given.len() != wanted {
            let error = refusal(format!("this edit takes {wanted} values, but is given {}", given.len()));
            return Err(error.help("give one for each property of the first entity, then of the next").into());
        }
        let (story, store) = (&*self.history.story.0, &mut self.history.machine.store);
        let mut values = Vec::with_capacity(given.len());
        for (at, (prop, value)) in props.iter().cycle().zip(given).enumerate() {
            let declared = &story.program.schema.props[prop.index()];
            let unfit = |Unfit { given, help }| {
                let (name, ty) = (&declared.name, story.program.schema.type_name(declared.ty));
                let holds = if declared.is_set { format!("a member of `{name}`") } else { format!("`{name}: {ty}`") };
                let error = Diagnostic::error("bad-value", Span::NOWHERE, format!("{holds} cannot be {given}"));
                let error = error.note(format!("it is value {at}, counting from 0"));
                Box::new(if help.is_empty() { error } else { error.help(help) })
            };
            let members = match value {
                Value::Set(members) if declared.is_set => &members[..],
                Value::Null if declared.is_set => &[],
                one => std::slice::from_ref(one),
            };
            values.extend(declared.is_set.then_some(members.len() as u64));
            for member in members {
                values.push(match loose(story, store, declared.ty, member).map_err(unfit)? {
                    Loose::Bits(bits) => bits,
                    Loose::Text(text) => store.texts.intern(&text).into(),
                });
            }
        }
        let cells = Cells { ty, rows, props, values };
        cells.flaw(story).map_or(Ok(cells), |flaw| Err(refusal(flaw).into()))
    }
}
