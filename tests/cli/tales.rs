use crate::Folder;

const FEUD: &str = "
entity Person {}
event slay($a: Person, $b: Person) { record('{$a} slays {$b}', 2, 'blood') }
event pardon($a: Person) { record('{$a} is pardoned') }
@tag('secret') @start event spy {
    create Person $p
    record('{$p} hides')
}
@at(1) event first {
    create Person $a
    create Person $b
    create Person $c: 'Cy'
    slay($a, $b)
    schedule($c, 5) { slay($c, $a) }
}
tale revenge {
    when slay($killer, $victim)
    when slay($avenger, $killer) within 60
    open '{$victim} lies unavenged'
    '{$avenger} avenges {$victim}'
}
tale mercy {
    when slay($killer, _)
    unless slay(_, $killer)
    when pardon($killer)
    '{$killer} goes free'
}
";

fn printed(arguments: &str) -> String {
    Folder::of(FEUD).moirai(&format!("tales tale.moi --years 9 {arguments}")).says(0, &[]).out
}

#[test]
fn jsonl_has_the_ids_that_its_reader_knows() {
    let line = |victim, [killer, avenger]: [u32; 2], records| {
        let roles = format!(r#""killer":"Person:{killer}","victim":"Person:{victim}","avenger":"Person:{avenger}""#);
        let head = format!(r#""tale":"revenge","title":"Cy avenges Person {victim}","from":1,"to":5"#);
        format!("{{{head},\"roles\":{{{roles}}},\"records\":{records}}}\n")
    };
    assert_eq!(printed("--format jsonl"), line(3, [2, 4], "[2,3]"));
    assert_eq!(printed("--format jsonl --no-secrets"), line(2, [1, 3], "[1,2]"));
}

#[test]
fn filters_choose_whole_tales() {
    let whole = "Cy avenges Person 3 (1 to 5)\n  1: Person 2 slays Person 3\n  5: Cy slays Person 2\n";
    for passing in ["", "--all", "--entity Cy", "--tag blood --min-weight 2", "--from 1 --to 5", "--tale revenge"] {
        assert_eq!(printed(passing), whole, "{passing}");
    }
    for failing in
        ["--top 0", "--entity Person:1", "--exclude-tag blood", "--min-weight 3", "--from 2", "--to 4", "--tale mercy"]
    {
        assert_eq!(printed(failing), "", "{failing}");
    }
    assert!(printed("--open").starts_with("Person 2 lies unavenged (since 5)\n"));
    assert!(printed("--open --to 4").starts_with("Person 3 lies unavenged (since 1)\n"));
}

#[test]
fn coverage_and_a_sweep_tell_how_far_each_shape_came() {
    let folder = Folder::of(FEUD);
    let (coverage, sweep) = (folder.moirai("run tale.moi -q --coverage"), folder.moirai("sweep tale.moi --seeds 1..3"));
    let of_tales = |text: &str| text[text.find("\ntale  ").unwrap()..].to_owned();
    insta::assert_snapshot!(of_tales(&coverage.err) + &of_tales(&sweep.out));
}

#[test]
fn exports_open_with_the_best_tales_and_a_gazetteer_ends_with_the_open_ones() {
    let folder = Folder::of(FEUD);
    let export = |options: &str, file: &str| {
        folder.moirai(&format!("export tale.moi --years 9 --force {options}")).says(0, &[]);
        folder.read(file)
    };
    let title = "Cy avenges Person 2 (1–5)";
    assert!(
        export("--format markdown --out a.md", "a.md")
            .contains(&format!("## Tales\n\n### {title}\n\n- **1** Person 1 slays"))
    );
    assert!(
        export("--format html --out site", "site/index.html").contains(&format!("<article><section><h2>{title}</h2>"))
    );
    assert!(export("--format vault --out vault --title Home", "vault/Home.md").contains(title));
    assert!(
        export("--format gazetteer --out b.md", "b.md")
            .ends_with("### Person 1 lies unavenged (since 5)\n\n- **5** Cy slays Person 1.\n")
    );
    assert!(!export("--format markdown --out a.md --from 2", "a.md").contains("avenges"));
}
