//! A story's types, and what their properties mean.

use super::{lived, load};
use moirai::{Property, Value, ValueType};

fn name(property: Option<Property<'_>>) -> &str {
    property.map_or("-", Property::name)
}

#[test]
fn types_and_properties_tell_their_docs_types_and_secrecy() {
    let story = load(
        "/// A trade.
        enum Job { Smith, Night_watch }
        /// Someone.
        entity Person {
            /// What they do.
            prop job: Job
            @secret
            prop plots: [Plot]
        }
        @secret
        singleton Plot { prop odds: percentage }",
    );
    let types: Vec<_> = story.types().map(|ty| (ty.name(), ty.doc(), ty.is_singleton(), ty.is_secret())).collect();
    assert_eq!(
        types,
        [("Time", None, true, false), ("Person", Some("Someone."), false, false), ("Plot", None, true, true)]
    );
    let person = story.entity_type("Person").unwrap();
    let told =
        |it: Property| format!("{} {} {} {} {:?}", it.name(), it.value_type(), it.is_set(), it.is_secret(), it.doc());
    assert_eq!(
        person.properties().map(told).collect::<Vec<_>>(),
        ["name string false false None", "job Job false false Some(\"What they do.\")", "plots Plot true true None"]
    );
    let job = story.enums().next().unwrap();
    assert_eq!(person.property("job").unwrap().value_type(), ValueType::Enum(job));
    assert_eq!((job.doc(), job.values().collect()), (Some("A trade."), vec!["Smith", "Night watch"]));
}

#[test]
fn roles_come_from_attributes_and_else_from_names_of_the_right_type() {
    let story = load(
        "entity Rock { prop alive: number, prop partner: Plain, prop birthdate: float }
        entity Plain { prop alive: bool, prop partner: Plain, prop birthdate: number, prop deathdate: number, prop parent2: Plain }
        @parents(dam, sire) @partner(mate) @born(foaled) @died(fell) @dead(gone)
        entity Horse {
            prop sire: Horse, prop dam: Horse, prop mate: Horse, prop partner: Horse
            prop foaled: number, prop fell: number, prop gone: bool, prop alive: bool
        }",
    );
    let roles = |ty| {
        let it = story.entity_type(ty).unwrap().roles();
        let parents: Vec<_> = it.parents.iter().map(|parent| parent.name()).collect();
        format!("{} {}", parents.join("+"), [it.partner, it.born, it.died, it.alive, it.dead].map(name).join(" "))
    };
    assert_eq!(roles("Rock"), " - - - - -");
    assert_eq!(roles("Plain"), "parent2 partner birthdate deathdate alive -");
    assert_eq!(roles("Horse"), "dam+sire mate foaled fell - gone");
    assert_eq!(story.population().unwrap().name(), "Plain");
}

#[test]
fn a_period_has_both_years_and_no_reference_unless_it_is_marked() {
    let story = load(
        "entity Age { prop start_year: number, prop end_year: number, prop alive: bool }
        entity Lease { prop start_year: number, prop end_year: number, prop under: Age }
        @period(from, to) @population
        entity Reign { prop from: number, prop to: number, prop under: Age }",
    );
    let periods: Vec<_> =
        story.types().map(|ty| ty.roles().period.map(|(from, to)| (from.name(), to.name()))).collect();
    assert_eq!(periods, [None, Some(("start_year", "end_year")), None, Some(("from", "to"))]);
    assert_eq!(story.population().unwrap().name(), "Reign");
}

#[test]
fn handles_read_only_their_own_story() {
    let text = "entity Box { prop size: float, prop tags: [string] }
        @start event make { repeat(2) { create Box $b { size := $b.id / 3 }\n add($b.tags, 'a')\n add($b.tags, 'b') } }";
    let (world, stranger) = (lived(text, 0), load(text));
    let ty = world.story().entity_type("Box").unwrap();
    let print = |name| {
        world.entities(ty).map(|it| world.print(&world.get(&it, ty.property(name).unwrap()))).collect::<Vec<_>>()
    };
    assert_eq!([print("size"), print("tags")], [["0.33", "0.67"], ["a and b", "a and b"]]);
    let foreign = stranger.entity_type("Box").unwrap();
    assert_eq!(world.entities(foreign).len(), 0);
    assert_eq!(world.get(&world.entity("Box:1").unwrap(), foreign.property("size").unwrap()), Value::Null);
}
