use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::program::Program;
use crate::words::{Drawer, Fix, Limits, Rng, Step};
use crate::{check, syntax};

/// Loads a story, which must have no error and no warning.
fn load(story: &str) -> Program {
    let (tree, mut faults) = syntax::parse(story, syntax::MAX_NESTING);
    let (checked, more) = check::check(&tree, false, &[], None);
    faults.extend(more);
    // A grammar may escape a `#name#` to print it, which in a story that is typed would be a slip.
    faults.retain(|fault| fault.code != "missing-hole");
    assert!(faults.is_empty(), "{story}\n{faults:?}");
    checked.unwrap().0
}

/// Imports a grammar, and checks that any story it gives loads.
fn import_tracery(json: &str) -> Result<Imported, ImportError> {
    super::import_tracery(json).inspect(|imported| drop(load(&imported.story)))
}

/// The story's lines, but for blank ones and comments, and then its warnings.
fn import(json: &str) -> Vec<String> {
    let Imported { story, warnings } = import_tracery(json).unwrap();
    let lines = story.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(|line| line.trim().to_owned()).chain(warnings.iter().map(ToString::to_string)).collect()
}

/// The table made of `origin`, beside some symbols for it to use. There must be no warning.
fn origin(rule: &str) -> String {
    let grammar = json!({
        "origin": rule, "name": ["Ada", "Bram"], "hail": "hail, #hero#", "crown": "[hero:#name#]", "hero": "nobody",
    });
    let imported = import_tracery(&grammar.to_string()).unwrap();
    assert_eq!(imported.warnings, []);
    let table = imported.story.lines().find_map(|line| line.strip_prefix("table origin { ")).unwrap();
    table.strip_suffix(" }").unwrap().to_owned()
}

fn refusal(json: impl ToString) -> String {
    import_tracery(&json.to_string()).unwrap_err().to_string()
}

#[test]
fn a_whole_grammar_is_laid_out_in_its_own_order() {
    let imported = import_tracery(
        r##"{
            "origin": "#[#pronouns#][hero:#name# the #mood#][pet:#animal#]story.capitalize#",
            "story": ["#hero# fed #their# #pet#. #pet.a.capitalize# never forgets #hero#.", "it rained.", "it's late."],
            "pronouns": ["[their:her]", "[their:his]"],
            "name": ["Ada", "Bram", "Ada"],
            "mood": "Bold",
            "animal": ["aardvark", "badger", "cormorant", "dormouse", "egret", "ferret", "goshawk", "heron", "ibis",
                       "jackdaw", "kestrel", "lynx", "marten"],
            "last words": "Farewell."
        }"##,
    );
    insta::assert_snapshot!(imported.unwrap().story);
}

#[test]
fn the_tables_give_what_the_tracery_crate_gives_as_often() {
    const DRAWS: u64 = 4_000;
    let json = r##"{
        "origin": ["#[#pronouns#][hero:#name#]story#", "#pet.a.capitalize#!"],
        "story": ["#hero# fed #their# #pet.s#, said #hero#", "#aside#"],
        "aside": ["it rained", "it rained", "#hero# slept"],
        "pronouns": ["[their:her]", "[their:his]"],
        "name": ["Ada", "Bram"],
        "pet": ["owl", "cat"]
    }"##;
    let grammar = load(&import_tracery(json).unwrap().story).grammar;
    let (origin, rng) = (grammar.find("origin").unwrap(), Rng::new(1));
    let mut drawer = Drawer::new(rng, Limits::default());
    let original = ::tracery::Grammar::from_json(json).unwrap();
    let mut their_rng = <rand::rngs::SmallRng as rand::SeedableRng>::seed_from_u64(1);
    let mut counts = Map::<String, [f64; 2]>::default();
    for request in 0..DRAWS {
        drawer.begin(&grammar, origin, grammar.request_key(origin, &rng, request), Fix::Fresh);
        assert_eq!(drawer.resume(&grammar), Ok(Step::Done));
        counts.entry(drawer.result().into()).or_default()[0] += 1.0;
        drawer.finish();
        counts.entry(original.flatten(&mut their_rng).unwrap()).or_default()[1] += 1.0;
    }
    assert_eq!(counts.len(), 13);
    // Four standard deviations.
    assert!(
        counts.values().all(|[ours, theirs]| (ours - theirs) * (ours - theirs) < 16.0 * (ours + theirs)),
        "{counts:?}"
    );
}

#[test]
fn modifiers_get_their_names_here() {
    assert_eq!(
        origin("#name.a.capitalize# #name.s.capitalizeAll# #name.uppercase.lowercase#"),
        "'{name|a|cap} {name|s|title} {name|upper|lower}'"
    );
}

#[test]
fn text_stays_text() {
    assert_eq!(origin(r"\#1 \[a:b\] \\ {name} {#name#}"), r"'#1 [a:b] \\ {{name}} {{{name}}}'");
    assert_eq!(origin("it's"), r#""it's""#);
    assert_eq!(origin("\"it's\"\n\t// a, b: c"), r#"'"it\'s"\n\t// a, b: c'"#);
    assert_eq!(origin(""), "''");
}

#[test]
fn an_action_draws_once() {
    assert_eq!(origin("[x:#name#]#x# and #x.s#"), "'{x=name|hide}{x} and {x|s}'");
    assert_eq!(origin("[x:#name.a#][y:#x#!]#y#"), "'{x=name|hide}{x|a}!'");
    assert_eq!(origin("[x:#name# #name#]#x.s#"), "'{x=x_value|hide}{x|s}'");
    assert_eq!(origin("[x:#name#]#x#[x:#name#]#x#"), "'{x=name|hide}{x_2=name|hide}{x}{x_2}'");
    assert_eq!(origin("[name:#name#]#name#"), "'{name_2=name|hide}{name_2}'");
}

#[test]
fn an_action_of_text_is_modified_at_once() {
    assert_eq!(origin(r"[x:owl\, at 1:00]#x.a.capitalize#"), "'An owl, at 1:00'");
    assert_eq!(origin("[x:]<#x.a#>"), "'<>'");
}

#[test]
fn an_action_of_several_rules_is_picked_from_at_each_read() {
    assert_eq!(origin("[x:a,b]#x##x#"), "'{x_choice}{x_choice}'");
    assert_eq!(origin("[x:#name#,b]#x##x#"), "'{x=name|hide}{x}{x}', '{x=name|hide}{x}b', '{x=name|hide}b{x}', 'bb'");
}

#[test]
fn an_action_lasts_as_long_as_in_tracery() {
    assert_eq!(origin("[hero:Ada]#hail#/#hero#"), "'hail, Ada/Ada'");
    assert_eq!(origin("#[hero:Ada]hail#/#hail#"), "'hail, Ada/{hail}'");
    assert_eq!(origin("#[hero:Ada]##hail#"), "'hail, Ada'");
    assert_eq!(origin("[hero:Ada][hero:Bram]#hero#[hero:POP]#hero#[hero:POP]#hero#"), "'BramAda{hero}'");
    assert_eq!(origin("#crown##hail#"), "'{hero_2=name|hide}hail, {hero_2}'");
    assert_eq!(origin("#[#crown#]hail#/#hero#"), "'{hero_2=name|hide}hail, {hero_2}/{hero_2}'");
    assert_eq!(origin("#hail##crown#"), "'{hail}{crown}'");
}

#[test]
fn a_modifier_reaches_into_a_symbol_that_is_written_out() {
    let modified = |modifier| origin(&format!("#[hero:#name#]hail.{modifier}#")).replace("{hero_2=name|hide}", "");
    assert_eq!(modified("capitalize"), "'Hail, {hero_2}'");
    assert_eq!(modified("capitalizeAll"), "'Hail, {hero_2|title}'");
    assert_eq!(modified("uppercase"), "'HAIL, {hero_2|upper}'");
    assert_eq!(modified("a.s"), "'a hail, {hero_2|s}'");
    let lines = import(r##"{"o": "#[x:#n#]say.capitalize#", "n": ["", "a"], "say": "#x#b"}"##);
    assert_eq!(lines[3], "symbol `o`: `#say#` is written out in parts, so `cap` may miss a word of it");
}

#[test]
fn weights_keep_the_odds() {
    let lines = import(r##"{"o": ["[x:1]#a#", "z"], "a": ["#x#", "#b#"], "b": ["#x#p", "q", "q"]}"##);
    assert_eq!(
        lines[..3],
        ["table o { '{a_part}', 'z' }", "table b_part { '1p', 2 => 'q' }", "table a_part { '1', '{b_part}' }"]
    );
    let lines = import(r##"{"o": ["[x:#n#]#a#", "z"], "n": "1", "a": ["#x#", "#b#"], "b": ["#x#p", "q", "q"]}"##);
    assert_eq!(lines[0], "table o { 3 => '{x=n|hide}{x}', '{x=n|hide}{x}p', 2 => '{b_part}', 6 => 'z' }");
}

#[test]
fn odds_too_fine_for_weights_are_reported() {
    let mut grammar = json!({"origin": "[x:#n#]#s0#", "n": "a", "s40": "#x#"});
    for level in 0..40 {
        grammar[format!("s{level}")] = json!([format!("#x#{level}"), format!("#s{}#", level + 1)]);
    }
    assert!(import(&grammar.to_string()).iter().any(|line| line.starts_with("symbol `origin`: its odds are too fine")));
}

#[test]
fn names_are_made_legal_without_collision() {
    let lines =
        import(r##"{"a-b": "#a_b##if#", "a_b": "#1st#", "if": "[my x:#é#]#my x#", "1st": "", "é": "", "": ""}"##);
    let tables = ["a_b_2 { '{a_b}{if_}' }", "a_b { '{n1st}' }", "if_ { '{my_x=é|hide}{my_x}' }", "n1st { '' }"];
    assert_eq!(lines[..4], tables.map(|table| format!("table {table}")));
    assert_eq!(lines[6], "symbol `a-b`: a table cannot have that name, so it is called `a_b_2`");
    assert_eq!(lines.len(), 10);
    for name in
        "count sum record random random_weighted roll import param when by _ null Event ² Ⓐ 名 🐺 \u{301}".split(' ')
    {
        let as_symbol = json!({"o": format!("#{name}# #{name}.s#[{name}:#{name}#]#{name}#"), name: "a"});
        assert!(import(&as_symbol.to_string()).iter().all(|line| !line.contains("((")));
    }
}

#[test]
fn what_has_no_equal_is_reported() {
    for (rules, entry, words) in [
        (r##""#n.ed.s#""##, "{n|s}", "`.ed` on `#n#`"),
        (r##""#nmae#""##, "((nmae))", "`#nmae#` is not defined"),
        (r##""#x#[x:a]""##, "{$x}", "must supply `$x`"),
        (r#""a[x:POP]""#, "a", "`[x:POP]` has no push"),
        (r#""a[sic]""#, "a", "`[sic]`"),
        (r#""no. #1""#, "no. #1", "`#` starts no tag"),
        (r#""a [b""#, "a [b", "`[` has no partner"),
        (r#"":]""#, ":]", "`]` has no partner"),
        (r#""a\r\nb""#, r"a\nb", "carriage return"),
        ("[]", "", "has no rules"),
        (r#""a", "o": "b""#, "b", "more than once"),
    ] {
        let lines = import(&format!(r#"{{"o": {rules}, "n": "Ada"}}"#));
        assert_eq!(lines[0], format!("table o {{ '{entry}' }}"));
        assert!(lines.len() == 3 && lines[2].starts_with("symbol `o`: ") && lines[2].contains(words), "{lines:?}");
    }
}

#[test]
fn each_recursion_is_refused_with_its_cycle() {
    let message = refusal(json!({"a": ["end", "#b#"], "b": "[x:#a#]", "c": "#c##c#"}));
    let lines: Vec<_> = message.lines().collect();
    assert!(lines[0].starts_with("symbol `a`: tables cannot have recursion (a -> b -> a)"));
    assert!(lines[1].starts_with("symbol `c`: tables cannot have recursion (c -> c)"));
    assert_eq!(lines.len(), 2);
    assert_eq!(import(r##"{"a": "[a:x]#a#"}"##), ["table a { 'x' }"]);
}

#[test]
fn bad_json_is_located_in_characters() {
    assert_eq!(refusal("{\n  \"é\": [\"a\" \"b\"]\n}"), "line 2, column 13: not JSON: expected `,` or `]`");
    assert_eq!(refusal(r#"{"a": "b"} x"#), "line 1, column 12: not JSON: trailing characters");
    assert_eq!(refusal(""), "line 1, column 1: the file is empty");
    assert_eq!(refusal("{}"), "line 1, column 2: the grammar has no symbols");
    assert!(refusal("[]").contains("expected an object of symbols"));
    assert_eq!(import("\u{feff}{\"a\": \"b\"}"), ["table a { 'b' }"]);
}

#[test]
fn rules_must_be_strings() {
    assert_eq!(
        refusal(json!({"a": ["x", 7], "b": {"c": "d"}})),
        "symbol `a`: the rule 7 is not a string; write \"7\"\nsymbol `b`: must be a string or a list of strings"
    );
}

#[test]
fn limits_are_named() {
    let chain = |length: usize, rule: &dyn Fn(usize) -> String| -> Value {
        let links = (0..length).map(|level| (format!("s{level}"), rule(level + 1)));
        links.chain([("o".into(), "[x:a]#s0#".into()), (format!("s{length}"), "#x#".into())]).collect()
    };
    assert_eq!(import(&chain(MAX_DEPTH - 2, &|next| format!("#s{next}#")).to_string())[0], "table o { 'a' }");
    for (grammar, words) in [
        (chain(MAX_DEPTH, &|next| format!("#s{next}#")), "limit of 200"),
        (json!({"o": "[".repeat(10_000) + &"]".repeat(10_000)}), "limit of 200"),
        (json!({"o": (0..2000).map(|n| format!("[x{n}:a]")).collect::<String>()}), "limit of 1024"),
        (json!({"o": format!("#{}#", "x".repeat(300))}), "limit of 256"),
        (json!({"o": format!("[x:#n#,b]{}", "#x#".repeat(30)), "n": "a"}), "limit of 20000 entries"),
        (json!({"o": format!("[x:{}]{}", "a".repeat(9000), "[x:#x##x#]".repeat(60))}), "more text than the limit"),
    ] {
        let message = refusal(grammar);
        assert!(message.starts_with("symbol `o`") && message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rules_give_tables_or_name_a_symbol(
        rules in prop::collection::vec(r#"(#[bcx](\.a|\.s)?#|\[[cx]:|POP|[\[\]#,:{}'"\\ é\n]|\]){0,8}"#, 4),
    ) {
        match import_tracery(&json!({"a": rules[..2], "b": rules[2], "c": rules[3]}).to_string()) {
            Ok(Imported { story, .. }) => {
                for name in ["a", "b", "c"] {
                    let head = format!("table {name} {{");
                    prop_assert_eq!(story.lines().filter(|line| line.starts_with(&head)).count(), 1);
                }
            }
            Err(error) => prop_assert!(error.to_string().lines().all(|line| line.contains("recursion")), "{error}"),
        }
    }
}
