use moirai::TaleSearch;

use super::lived;

fn best() -> TaleSearch {
    TaleSearch { top: Some(10), ..TaleSearch::default() }
}

#[test]
fn a_story_with_no_tale_gives_ten() {
    let stories = [
        crate::SKERRIES,
        include_str!("../../../stories/inn.moi"),
        include_str!("../../../stories/bands.moi"),
        include_str!("../../../stories/marches.moi"),
        include_str!("../../../stories/nation.moi"),
    ];
    for world in stories.map(|text| crate::lived(text, 100)) {
        let tales = world.tales(&best()).unwrap();
        assert!(tales.len() == 10 && tales.iter().any(|it| it.shape != tales[0].shape));
        for tale in tales {
            let year = |id: Option<&u64>| world.record(*id.unwrap()).unwrap().year();
            assert!(tale.records.len() >= 3 && tale.records.is_sorted(), "{tale:?}");
            assert_eq!((tale.from, tale.to), (year(tale.records.first()), year(tale.records.last())));
            let names_its_cast = tale.links.iter().any(|link| tale.cast.contains(&link.entity));
            assert!(names_its_cast || tale.title.ends_with("the inn") || tale.shape == "years", "{tale:?}");
        }
    }
}

#[test]
fn a_title_tells_what_happened() {
    let world = lived(
        "entity Crown { prop wearer: Person }
        event crown($p: Person) { pick Crown $c; set $c.wearer = $p; record('{$p} takes {$c}', 3) }
        @at(1) event a { create Crown $c: 'the Crown'; pardon(<Bo>, <Bo>); pardon(<Cy>, <Cy>); crown(<Ada>) }
        @at(3) event b { crown(<Bo>); record('{<Cy>} sulks') }
        @at(5) event c { pick Crown $c; set $c.wearer = <Cy>; record('{<Bo>} loses {$c} to {<Cy>}', 3) }
        @at(7) event d { pardon(<Cy>, <Ada>); record('It rains'); schedule(#Time, 8) { record('It floods'); schedule(#Time, 9) { record('It dries') } } }",
    );
    let titles = Vec::from_iter(world.tales(&best()).unwrap().into_iter().map(|it| it.title));
    for wanted in [
        "The three wearers of the Crown",
        "The rise and fall of Bo, wearer of the Crown",
        "How Cy became wearer of the Crown",
        "Cy, wearer of the Crown",
        "What came of “It rains”",
    ] {
        assert!(titles.iter().any(|title| title == wanted), "{wanted} is not among {titles:?}");
    }
}

/// The texts of the tale with that title.
fn text_of(world: &moirai::World, title: &str) -> Vec<String> {
    let all = world.tales(&TaleSearch::default()).unwrap();
    let tale = all.iter().find(|it| it.title == title).unwrap_or_else(|| panic!("no {title} in {all:#?}"));
    tale.records.iter().map(|&id| world.record(id).unwrap().text()).collect()
}

#[test]
fn records_that_name_nobody_make_tales_of_their_years() {
    let world = crate::lived(
        "@frequency(1, EveryXYear, 2) event a { record('It rains') }
        @at(31) event b { record('A comet falls, and burns', 5) }",
        100,
    );
    let tales = world.tales(&best()).unwrap();
    assert_eq!((tales.len(), &*tales[0].title), (10, "A comet falls"));
}

#[test]
fn a_bond_takes_in_what_passed_between_the_two_and_ends_with_one_of_them() {
    let world = lived(
        "entity Mill { prop owner: Person }
        @at(1) event a { create Mill $m: 'the mill' { owner := <Bo> }; record('{<Ada>} sues {<Bo>}') }
        @at(2) event b { pick Mill $m; set $m.owner = <Ada>; record('{<Ada>} seizes {$m}') }
        @at(3) event c { pick Mill $m; set $m.owner = <Bo>; record('{<Bo>} buys back {$m}') }
        @at(4) event d { record('{<Bo>} sneezes') }
        @at(5) event e { set <Bo>.alive = false; record('{<Bo>} dies') }",
    );
    assert_eq!(
        text_of(&world, "Ada and Bo"),
        ["Ada sues Bo", "Ada seizes the mill", "Bo buys back the mill", "Bo dies"]
    );
}

#[test]
fn a_life_does_not_say_one_slight_thing_again_and_again() {
    let world = lived(
        "entity Cat {}
        @at(1) event a { create Cat $c: 'Tib'; record('{$c} is found') }
        @frequency(1, EveryXYear, 1) event b { pick Cat $c: (#Time.year < 7); record('{$c} naps') }
        @at(8) event c { pick Cat $c; record('{$c} runs off') }",
    );
    assert_eq!(text_of(&world, "The story of Tib"), ["Tib is found", "Tib naps", "Tib naps", "Tib runs off"]);
}
