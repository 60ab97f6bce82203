//! Matches types, properties and enums, and adds to a schema those that only the past has.

use super::Fitting;
use super::names::{pair, reversed, vacant};
use crate::program::{EntityType, Enum, EnumId, Prop, PropId, Roles, Schema, TypeId};
use crate::save::shape::{Ids, Names, Shape};

/// Each of the saved by its match or else by the next new id, then those of the story that match none.
fn numbered(pairs: &[Option<usize>], saved: usize) -> Vec<u32> {
    let mut next = pairs.len()..;
    let old = reversed(pairs, saved).into_iter().map(|it| it.or_else(|| next.next()).unwrap_or_default());
    old.chain((0..pairs.len()).filter(|&at| pairs[at].is_none())).map(|id| id as u32).collect()
}

impl Fitting {
    pub(crate) fn extend(&mut self, schema: &mut Schema) -> Ids {
        let contents = self.contents.clone();
        let (shape, year) = (&contents.last().shape, contents.last().year);
        let (enums, values) = self.enums(shape, schema, year);

        let saved: Vec<_> = shape.types.iter().map(|it| &it.names).collect();
        let mut pairs = pair(&saved[1..], schema.types[1..].iter().map(|it| (&*it.name, &*it.was)));
        pairs = [Some(0)].into_iter().chain(pairs.iter().map(|it| it.map(|at| at + 1))).collect();
        let types: Vec<_> = numbered(&pairs, saved.len()).into_iter().map(TypeId).collect();
        for (ty, pair) in schema.types.iter_mut().zip(&pairs) {
            let then = pair.map(|at| &shape.types[at]);
            self.note_match("type", &ty.name, &ty.name, then.map(|it| (&it.names, it.gone)), "");
            ty.has_first |= then.is_some_and(|it| it.has_first);
        }

        let mut owned = vec![vec![]; shape.types.len()];
        shape.props.iter().enumerate().skip(1).for_each(|(number, prop)| owned[prop.owner as usize].push(number));
        let mut prop_pairs = vec![None; schema.props.len()];
        prop_pairs[Schema::YEAR.index()] = Some(0);
        for (ty, number) in schema.types.iter().zip(&pairs).filter_map(|(ty, number)| Some((ty, (*number)?))) {
            let own: Vec<_> =
                ty.props.iter().filter(|&&id| id != Schema::YEAR).map(|id| (id, &schema.props[id.index()])).collect();
            let saved: Vec<_> = owned[number].iter().map(|&at| &shape.props[at].names).collect();
            for ((id, prop), found) in own.iter().zip(pair(&saved, own.iter().map(|(_, it)| (&*it.name, &*it.was)))) {
                prop_pairs[id.index()] = found.map(|at| owned[number][at]);
                if schema.is_clock(**id) {
                    continue;
                }
                // Those of a type that has returned return with it.
                let then = prop_pairs[id.index()].map(|at| &shape.props[at]);
                let then = then.map(|it| (&it.names, it.gone.filter(|_| shape.types[number].gone.is_none())));
                self.note_match(
                    "property",
                    &format!("{}.{}", ty.name, prop.name),
                    &prop.name,
                    then,
                    ", and starts as in a new entity",
                );
            }
        }
        let props = numbered(&prop_pairs, shape.props.len()).into_iter().map(PropId).collect();
        let ids = Ids { types, props, enums, values };
        self.add_gone(shape, schema, &ids, year);
        ids
    }

    fn note_match(
        &mut self,
        kind: &'static str,
        full: &str,
        name: &str,
        then: Option<(&Names, Option<i64>)>,
        new: &str,
    ) {
        match then {
            None => self.report.note("added", kind, full, format_args!("is new{new}")),
            Some((then, _)) if then.name != name => {
                self.report.note("renamed", kind, full, format_args!("was `{}`, and keeps all that it had", then.name));
            }
            Some((_, Some(_))) => self.report.note("returned", kind, full, "is back, with all that it had"),
            Some(_) => {}
        }
    }

    fn note_gone(&mut self, kind: &'static str, name: &str) {
        self.report.note("removed", kind, name, "is gone. The past still shows it, and its values return if it does");
    }

    fn enums(&mut self, shape: &Shape, schema: &mut Schema, year: i64) -> (Vec<EnumId>, Vec<Vec<u32>>) {
        let saved: Vec<_> = shape.enums.iter().map(|it| &it.names).collect();
        let pairs = pair(&saved, schema.enums.iter().map(|it| (&*it.name, &*it.was)));
        for (now, pair) in schema.enums.iter().zip(&pairs) {
            self.note_match("enum", &now.name, &now.name, pair.map(|at| (saved[at], shape.enums[at].gone)), "");
        }
        let ids: Vec<_> = numbered(&pairs, saved.len()).into_iter().map(EnumId).collect();
        for (then, _) in shape.enums.iter().zip(&ids).filter(|(_, id)| id.index() >= pairs.len()) {
            then.gone.is_none().then(|| self.note_gone("enum", &then.names.name));
            let name = vacant(&then.names.name, year, |name| schema.has_type(name));
            let (was, gone) = (then.names.was.clone(), then.gone.or(Some(year)));
            schema.enums.push(Enum { name, was, gone, ..Enum::default() });
        }
        let values = ids.iter().enumerate().map(|(number, id)| {
            let (now, then) = (&mut schema.enums[id.index()], shape.enums.get(number));
            let mut written: crate::maps::Map<_, _> = now.values.iter().cloned().zip(1..).collect();
            let is_kept = now.gone.is_none() && then.is_some_and(|it| it.gone.is_none());
            let full = |value: &str| format!("{}.{}", now.name, value.replace(' ', "_"));
            let (mut values, mut gone) = (vec![0], vec![]);
            for (value, was_there) in then.iter().flat_map(|it| &it.values) {
                let found = written.swap_remove(value);
                match (found.is_some(), was_there, is_kept) {
                    (true, false, true) => self.report.note("returned", "value", &full(value), "is back"),
                    (false, true, true) => {
                        self.report.note("removed", "value", &full(value), "is gone. The past still shows it")
                    }
                    _ => {}
                }
                gone.extend(found.is_none().then(|| value.clone()));
                values.push(found.unwrap_or((now.values.len() + gone.len()) as u32));
            }
            written.sort_by(|_, a, _, b| a.cmp(b));
            written
                .keys()
                .filter(|_| is_kept)
                .for_each(|value| self.report.note("added", "value", &full(value), "is new"));
            values.extend(written.values());
            now.gone_values = gone.len();
            now.values.extend(gone);
            values
        });
        let values = values.collect();
        (ids, values)
    }

    fn add_gone(&mut self, shape: &Shape, schema: &mut Schema, ids: &Ids, year: i64) {
        let (types, props, prop) = (schema.types.len(), schema.props.len(), |number: u32| ids.props[number as usize]);
        for (then, id) in shape.types.iter().zip(&ids.types) {
            let [partner, born, died, alive, dead, from, to] = then.roles.map(|role| role.map(prop));
            let parents: Vec<_> = then.parents.iter().copied().map(prop).collect();
            if let Some(now) = schema.types[..types].get_mut(id.index()) {
                // The families of the past outlast the properties that held them.
                let is_gone = |prop: &PropId| prop.index() >= props;
                now.roles.partner = now.roles.partner.or(partner.filter(is_gone));
                if now.parents.is_empty() {
                    now.parents = parents.into_iter().filter(is_gone).collect();
                }
                continue;
            }
            then.gone.is_none().then(|| self.note_gone("type", &then.names.name));
            schema.types.push(EntityType {
                name: vacant(&then.names.name, year, |name| schema.has_type(name)),
                was: then.names.was.clone(),
                gone: then.gone.or(Some(year)),
                doc: None,
                key: Default::default(),
                named: Default::default(),
                singleton: then.singleton,
                has_first: then.has_first,
                secret: then.secret,
                internal: then.internal,
                name_prop: prop(then.name),
                props: vec![],
                parents,
                roles: Roles { partner, born, died, alive, dead, period: from.zip(to), ..Roles::default() },
            });
        }
        for (then, &id) in shape.props.iter().zip(&ids.props).filter(|(_, id)| id.index() >= props) {
            let owner = ids.types[then.owner as usize];
            let ty = &mut schema.types[owner.index()];
            if then.gone.is_none() && ty.gone.is_none() {
                self.note_gone("property", &format!("{}.{}", ty.name, then.names.name));
            }
            let is_taken = |name: &str| ty.props.iter().any(|it| schema.props[it.index()].name == name);
            let prop = Prop {
                name: vacant(&then.names.name, year, is_taken),
                was: then.names.was.clone(),
                gone: then.gone.or(Some(year)),
                owner,
                ty: ids.ty(then.kind).expect("the shape has been verified"),
                is_set: then.is_set,
                secret: then.secret,
                internal: then.internal,
                doc: None,
            };
            ty.props.push(id);
            schema.props.push(prop);
        }
    }

    /// Whether any property has another type than it was saved with.
    pub(super) fn converts(&self, schema: &Schema, ids: &Ids) -> bool {
        self.last().shape.props.iter().zip(&ids.props).any(|(then, id)| {
            let now = &schema.props[id.index()];
            ids.ty(then.kind).ok() != Some(now.ty) || then.is_set != now.is_set
        })
    }
}
