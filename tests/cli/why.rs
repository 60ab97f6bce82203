//! `moirai why`.

use super::Folder;
use super::show::FAMILY;

#[test]
fn each_kind_of_question_is_answered_back_to_the_calendar() {
    let folder = Folder::of(FAMILY);
    let questions = [
        "8",
        "Ada.partner",
        "St.~Ada.friends",
        "Person:1.coin --at 102",
        "Dot.title",
        "Dot.partner",
        "Eve",
        "#Time.year",
        "8 --steps 2",
    ];
    let told =
        questions.map(|what| format!("$ why {what}\n{}", folder.moirai(&format!("why tale.moi {what}")).clean()));
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn a_name_may_hold_a_dot() {
    let folder = Folder::of(FAMILY.replace("'Col'", "'Col.Jr'"));
    for what in ["Col.Jr", "Col.Jr.id", "St.~Ada"] {
        assert!(folder.moirai(&format!("why tale.moi {what}")).clean().contains(" exists.\n"));
    }
}

#[test]
fn a_call_from_outside_ends_a_chain() {
    let told = Folder::of(FAMILY).moirai("why tale.moi Dot.partner --call 120:~wed(Person:4,Person:3)").clean();
    assert!(told.ends_with("it was called from outside the story.\n    120: wed(Person:4,Person:3)\n"), "{told}");
}

#[test]
fn what_does_not_exist_is_a_wrong_call() {
    let folder = Folder::of(FAMILY);
    for id in ["0", "11", "-1", "99999999999999999999999"] {
        folder.moirai(&format!("why tale.moi {id}")).refuses(2, &["there is no record", "from 1 to 10"]);
    }
    folder.moirai("why tale.moi Ada.coins").refuses(2, &["Person:1 has no property `coins`", "coin, title"]);
    folder.moirai("why tale.moi Zed.coin").refuses(2, &["`Zed`"]);
    folder.moirai("why tale.moi Person:9.coin").refuses(2, &["there is no Person:9"]);
}
