//! A record's date, in every format.

use super::Tale;

fn dated(date: &str) -> Tale {
    Tale::new(&format!(
        "@calendar(30)
enum Season {{ Thaw, Sun }}
@date('{date}')
singleton Time {{}}
entity Person {{ prop alive: bool, prop parent1: Person }}
singleton Realm {{
    @secret
    prop ruler: string
}}
function newest(): Person {{
    var $last = null
    each Person $p {{ set $last = $p }}
    $last
}}
@start
event dawn {{
    create Person $p: 'Odo' {{ alive := true }}
    set #Realm.ruler = 'Mordred'
}}
@at(1, Season.Thaw, 1) @tag('secret')
event plot {{ create Person $p: 'Mordred' }}
@at(1, Season.Sun, 2)
event fair {{
    pick Person $p: (alive)
    record('{{$p}} holds a fair')
}}"
    ))
}

const FORMATS: [&str; 6] = ["json", "sqlite", "gedcom", "markdown", "vault", "html"];

fn exported(tale: &Tale, format: &str, arguments: &str) -> String {
    let files = tale.export(format, &format!("--years 1 {arguments}")).files("out");
    files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect()
}

#[test]
fn every_format_tells_the_date_and_keeps_the_year() {
    let tale = dated("{day} {month} {year}");
    for format in FORMATS {
        assert!(exported(&tale, format, "").contains("2 Sun 1"), "{format}");
    }
    assert_eq!(tale.json("--years 1")["records"][0]["year"], 1);
    assert_eq!(tale.run("--years 1"), "2 Sun 1: Odo holds a fair\n");
    let line: serde_json::Value = serde_json::from_str(&tale.run("--years 1 --format jsonl")).unwrap();
    assert_eq!((&line["year"], &line["date"]), (&1.into(), &"2 Sun 1".into()));
    assert_eq!(
        tale.run("--years 1 --format csv"),
        "id,year,text,weight,rule,tags,entities,date\n1,1,Odo holds a fair,1,fair,,Person:1,2 Sun 1\n"
    );
}

#[test]
fn a_date_that_tells_a_secret_gives_way_to_the_year() {
    for date in ["under {#Realm.ruler}", "under {newest()}"] {
        let tale = dated(date);
        assert_eq!(tale.run("--years 1"), "under Mordred: Odo holds a fair\n");
        assert_eq!(tale.run("--years 1 --no-secrets"), "1: Odo holds a fair\n");
        for format in ["jsonl", "csv"] {
            assert!(!tale.run(&format!("--years 1 --no-secrets --format {format}")).contains("Mordred"), "{format}");
        }
        for format in FORMATS {
            let text = exported(&tale, format, "");
            assert!(text.contains("holds a fair") && !text.contains("Mordred"), "{format}: {date}");
            assert!(exported(&tale, format, "--secrets").contains("under Mordred"), "{format}: {date}");
        }
    }
}

#[test]
fn a_date_stays_text() {
    let tale = dated(r"=<i>*{day}*\nx");
    assert_eq!(tale.run("--years 1"), "=<i>*2* x: Odo holds a fair\n");
    assert!(tale.run("--years 1 --format csv").ends_with(",\"'=<i>*2*\nx\"\n"));
    assert!(exported(&tale, "html", "").contains("=&lt;i&gt;*2* x"));
    for format in ["markdown", "vault"] {
        assert!(!exported(&tale, format, "").contains("<i>*2*"), "{format}");
    }
}
