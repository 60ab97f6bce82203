use super::{FIXED, Folder};

const ODD: &str = r#"
enum Job { Fish_wife }
entity Person { prop job: Job, prop debt: number, prop share: float, prop note: string, prop kin: [Person], prop boss: Person }
@start
event only {
    create Person $a: '=SUM(A1), "Ada"\nthe Bold' { job := Job.Fish_wife, debt := -3, share := 1 / 8, note := '@all' }
    create Person $b { boss := $a }
    add($b.kin, $b)
    add($b.kin, $a)
}"#;

#[test]
fn an_expression_prints_its_value_alone() {
    let folder = Folder::of(FIXED);
    for (query, answer) in [
        ("count~Person~$p:~(crowned)", "1"),
        ("count~Person~$p:~(crowned) --at 1", "0"),
        ("Person:1", "Queen Ada"),
        ("Person:1 --at 0", "Ada"),
        ("Person:1 --format jsonl", "\"Person:1\""),
        ("Person:'Ada'.id", "1"),
        ("-2/3", "-0.67"),
        ("realm --set realm=Kent", "Kent"),
    ] {
        assert_eq!(folder.moirai(&format!("query tale.moi {query}")).clean(), format!("{answer}\n"), "{query}");
    }
}

#[test]
fn matches_are_listed_with_their_properties_and_text_stays_text() {
    let folder = Folder::of(ODD);
    let listed = |format| folder.moirai(&format!("query tale.moi each~Person~$p --format {format}")).clean();
    let text = r#"Person:1 =SUM(A1), "Ada" the Bold: job = Fish wife, debt = -3, share = 0.12, note = '@all', kin = [], boss = null
Person:2 Person 2: job = null, debt = 0, share = 0, note = null, kin = [Person 2 (Person:2), =SUM(A1), "Ada" the Bold (Person:1)], boss = =SUM(A1), "Ada" the Bold (Person:1)
"#;
    assert_eq!(listed("text"), text);
    let jsonl = r#"{"id":"Person:1","name":"=SUM(A1), \"Ada\"\nthe Bold","job":"Fish wife","debt":-3,"share":0.125,"note":"@all","kin":[],"boss":null}
{"id":"Person:2","name":"Person 2","job":null,"debt":0,"share":0,"note":null,"kin":["Person:2","Person:1"],"boss":"Person:1"}
"#;
    assert_eq!(listed("jsonl"), jsonl);
    let csv = r#"id,name,job,debt,share,note,kin,boss
Person:1,"'=SUM(A1), ""Ada""
the Bold",Fish wife,-3,0.125,'@all,,
Person:2,Person 2,,0,0,,Person:2;Person:1,Person:1
"#;
    assert_eq!(listed("csv"), csv);
    assert_eq!(folder.moirai("query tale.moi each~Person~$p:~(debt~>~0)").clean(), "");
}

#[test]
fn by_year_gives_a_row_for_each_year() {
    let folder = Folder::of(FIXED);
    let ask = |more| folder.moirai(&format!("query tale.moi Person:1.name --years 4 --by-year {more}")).clean();
    assert_eq!(ask("--at 2"), "0: Ada\n1: Ada\n2: Queen Ada\n");
    assert_eq!(ask("--every 3 --format csv"), "year,value\n0,Ada\n3,Queen Ada\n");
    folder.moirai("query tale.moi each~Person~$p --by-year").refuses(2, &["write `count`"]);
}

#[test]
fn what_cannot_be_answered_is_an_error() {
    let folder = Folder::of(FIXED);
    folder.moirai("query tale.moi count~Person~$p:~(crownd)").refuses(1, &["<query>:1:19", "did you mean `crowned`?"]);
    folder.moirai("query tale.moi set~Person:1.name~=~'X'").refuses(1, &["cannot change the world"]);
    folder.moirai("query tale.moi Person:1~=~Ada").refuses(1, &["name goes in quotes", "`\"Ada\"`"]);
    folder.moirai("query tale.moi 1/0").refuses(1, &["division by zero", "in year 100"]);
    folder.moirai("query tale.moi Person:3").refuses(2, &["there is no Person:3"]);
    folder.moirai("query tale.moi 1 --at 101").refuses(2, &["no year 101: it runs from 0 to 100"]);
    folder.moirai("query tale.moi 1 --at -1").refuses(2, &["no year -1"]);
}
