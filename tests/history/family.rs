//! Kin and partners.

use super::{SKERRIES, lived};
use moirai::{Entity, Relative, World};

/// A world whose start does this, and whose people `$a` to `$h` are called A to H.
fn people(start: &str) -> World {
    let create = |name: char| format!("create Person ${}: '{name}' {{ alive := true }}\n", name.to_ascii_lowercase());
    let story = format!(
        "entity Person {{ prop alive: bool, prop partner: Person, prop parent1: Person, prop parent2: Person }}
        function born($c: Person, $m: Person, $f: Person) {{ set $c.parent1 = $m\n set $c.parent2 = $f }}
        function wed($a: Person, $b: Person) {{ set $a.partner = $b\n set $b.partner = $a }}
        @start event begin {{\n{}{}\n}}",
        ('A'..='H').map(create).collect::<String>(),
        start.replace(';', "\n"),
    );
    lived(&story, 20)
}

fn who(world: &World, name: &str) -> Entity {
    world.entities_named(name).remove(0)
}

fn line(world: &World, kin: Vec<Relative>) -> String {
    kin.iter().map(|kin| format!("{}{}", world.name(&kin.entity), kin.generation)).collect::<Vec<_>>().join(" ")
}

fn partners(world: &World, name: &str) -> Vec<String> {
    let told = |it: moirai::Partnership| {
        let to = it.to.map_or(String::new(), |year| year.to_string());
        format!("{} {}-{to}{}", world.name(&it.partner), it.from, if it.ended_by_death { "+" } else { "" })
    };
    world.partners(&who(world, name)).into_iter().map(told).collect()
}

#[test]
fn the_child_of_cousins_has_each_ancestor_once() {
    let world = people("born($c, $a, $b); born($d, $a, $b); born($e, $c, null); born($f, null, $d); born($g, $e, $f)");
    assert_eq!(line(&world, world.ancestors(&who(&world, "G"), u32::MAX)), "E1 F1 C2 D2 A3 B3");
    assert_eq!(line(&world, world.ancestors(&who(&world, "G"), 2)), "E1 F1 C2 D2");
    assert_eq!(line(&world, world.descendants(&who(&world, "A"), u32::MAX)), "C1 D1 E2 F2 G3");
    assert_eq!(world.parents(&who(&world, "F")), [who(&world, "D")]);
}

#[test]
fn a_person_may_be_their_own_ancestor() {
    let world = people("born($a, $b, null); born($b, $c, null); born($c, $a, null); born($h, $h, $h)");
    assert_eq!(line(&world, world.ancestors(&who(&world, "A"), u32::MAX)), "B1 C2 A3");
    assert_eq!(line(&world, world.descendants(&who(&world, "A"), u32::MAX)), "C1 B2 A3");
    let h = who(&world, "H");
    assert_eq!((world.parents(&h), world.children(&h), world.siblings(&h)), (vec![h.clone()], vec![h], vec![]));
}

#[test]
fn siblings_are_half_only_if_their_other_parents_are_known_to_differ() {
    let world = people("born($d, $a, $b); born($e, $b, $a); born($f, $a, $c); born($g, $a, null)");
    let siblings =
        |name| world.siblings(&who(&world, name)).iter().map(|it| (it.entity.id(), it.half)).collect::<Vec<_>>();
    assert_eq!(siblings("D"), [(5, false), (6, true), (7, false)]);
    assert_eq!(siblings("G"), [(4, false), (5, false), (6, false)]);
}

#[test]
fn partnerships_end_by_parting_or_by_death() {
    let world = people(
        "wed($a, $b)
        schedule($a, 3) { set $b.partner = null; wed($a, $c) }
        schedule($a, 4) { born($h, $a, $b) }
        schedule($a, 7) { set $c.alive = false }
        schedule($a, 9) { wed($a, $b) }",
    );
    assert_eq!(partners(&world, "A"), ["B 0-3", "C 3-7+", "B 9-"]);
    assert_eq!(partners(&world, "B"), ["A 0-3", "A 9-"]);
    assert_eq!(partners(&world, "C"), ["A 3-7+"]);
    assert_eq!(world.children(&who(&world, "B")), [who(&world, "H")]);
}

#[test]
fn a_partner_who_does_not_answer_is_a_partner_all_the_same() {
    let world = people(
        "set $a.partner = $c; set $b.partner = $c; set $d.partner = $d; schedule($a, 5) { set $a.partner = null }",
    );
    assert_eq!(partners(&world, "C"), ["A 0-5", "B 0-"]);
    assert_eq!(partners(&world, "A"), ["C 0-5"]);
    assert!(partners(&world, "D").is_empty());
}

#[test]
fn kinship_is_the_same_from_both_sides() {
    let world = lived(SKERRIES, 400);
    let (mut unions, mut births) = (0, 0);
    for person in world.entities(world.story().population().unwrap()) {
        for union in world.partners(&person) {
            let answers = |it: &moirai::Partnership| (&it.partner, it.from, it.to) == (&person, union.from, union.to);
            assert!(world.partners(&union.partner).iter().any(answers), "{person} {union:?}");
            unions += 1;
        }
        for parent in world.parents(&person) {
            assert!(world.children(&parent).contains(&person));
            births += 1;
        }
    }
    assert!(unions > 100 && births > 100);
}

#[test]
fn a_long_line_needs_no_stack() {
    let world = lived(
        "entity Cell { prop parent1: Cell }
        @start event split {
            create Cell $last
            repeat(100000) { create Cell $c { parent1 := $last }\n set $last = $c }
        }",
        0,
    );
    assert_eq!(world.descendants(&world.entity("Cell:1").unwrap(), u32::MAX).last().unwrap().generation, 100_000);
}
