use moirai::TaleSearch;

use super::lived;

fn best() -> TaleSearch {
    TaleSearch { top: Some(10), ..TaleSearch::default() }
}

#[test]
fn a_story_with_no_tale_gives_ten() {
    let stories =
        [crate::SKERRIES, include_str!("../../../stories/inn.moi"), include_str!("../../../stories/bands.moi")];
    for world in stories.map(|text| crate::lived(text, 100)) {
        let tales = world.tales(&best()).unwrap();
        assert!(tales.len() == 10 && tales.iter().any(|it| it.shape != tales[0].shape));
        for tale in tales {
            let year = |id: Option<&u64>| world.record(*id.unwrap()).unwrap().year();
            assert!(tale.records.len() >= 3 && tale.records.is_sorted(), "{tale:?}");
            assert_eq!((tale.from, tale.to), (year(tale.records.first()), year(tale.records.last())));
            assert!(
                tale.links.iter().any(|link| tale.cast.contains(&link.entity)) || tale.title.ends_with("the inn"),
                "{tale:?}"
            );
        }
    }
}

#[test]
fn a_title_tells_what_happened() {
    let world = lived(
        "entity Crown { prop wearer: Person }
        event crown($p: Person) { pick Crown $c; set $c.wearer = $p; record('{$p} takes {$c}', 3) }
        @at(1) event a { create Crown $c: 'the Crown'; pardon(<Bo>, <Bo>); pardon(<Cy>, <Cy>); crown(<Ada>) }
        @at(3) event b { crown(<Bo>) }
        @at(5) event c { pick Crown $c; set $c.wearer = <Cy>; record('{<Bo>} loses {$c} to {<Cy>}', 3) }
        @at(7) event d { pardon(<Cy>, <Ada>); record('It rains'); schedule(#Time, 8) { record('It floods'); schedule(#Time, 9) { record('It dries') } } }",
    );
    let titles = Vec::from_iter(world.tales(&best()).unwrap().into_iter().map(|it| it.title));
    for wanted in [
        "The three wearers of the Crown",
        "The rise and fall of Bo, wearer of the Crown",
        "How Cy became wearer of the Crown",
        "What came of “It rains”",
    ] {
        assert!(titles.iter().any(|title| title == wanted), "{wanted} is not among {titles:?}");
    }
}
