use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::modifiers::Modifier;
use super::*;
use crate::{DrawOptions, Draws, LoadOptions, Source, Story};

/// Loads a story, which must have no error and no warning.
fn load(story: &str) -> Story {
    let loaded = Story::load(Source::new("tracery.moi", story), &LoadOptions::default());
    let loaded = loaded.unwrap_or_else(|error| panic!("{story}\n{:?}", error.diagnostics));
    // A grammar may escape a `#name#` to print it, which in a story that is typed would be a slip.
    assert!(loaded.warnings().iter().all(|it| it.code == "missing-hole"), "{story}\n{:?}", loaded.warnings());
    loaded
}

fn draws(story: &str) -> impl Iterator<Item = String> + use<> {
    let mut draws = Draws::new(load(story), &DrawOptions { table: "origin".into(), ..Default::default() }).unwrap();
    std::iter::repeat_with(move || draws.draw().unwrap().to_owned())
}

/// All that a grammar gives, sorted and with bars between. There must be no warning.
#[track_caller]
fn gives(grammar: Value) -> String {
    let Imported { story, warnings } = import_tracery(&grammar.to_string()).unwrap();
    assert_eq!(warnings, []);
    Vec::from_iter(draws(&story).take(300).collect::<std::collections::BTreeSet<_>>()).join("|")
}

/// The same for one rule, beside some symbols for it to use.
#[track_caller]
fn origin(rule: &str) -> String {
    gives(json!({
        "origin": rule, "name": ["Ada", "Bram"], "hail": "hail, #hero#", "crown": "[hero:#name#]", "hero": "nobody",
        "maybe": ["", "[hero:Cy]"],
    }))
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
    let story = imported.unwrap().story;
    load(&story);
    insta::assert_snapshot!(story);
}

#[test]
fn the_tables_give_what_the_tracery_crate_gives_as_often() {
    let json = r##"{
        "origin": ["#[#pronouns#][hero:#name#]story#", "#pet.a.capitalize#!"],
        "story": ["#hero# fed #their# #pet.s#, said #hero#", "#aside#"],
        "aside": ["it rained", "it rained", "#hero# slept"],
        "pronouns": ["[their:her]", "[their:his]"],
        "name": ["Ada", "Bram"],
        "pet": ["owl", "cat"]
    }"##;
    let original = ::tracery::Grammar::from_json(json).unwrap();
    let mut their_rng = <rand::rngs::SmallRng as rand::SeedableRng>::seed_from_u64(1);
    let mut counts = Map::<String, [f64; 2]>::default();
    for text in draws(&import_tracery(json).unwrap().story).take(4_000) {
        counts.entry(text).or_default()[0] += 1.0;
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
fn modifiers_do_as_in_tracery_on_plain_symbols_and_through_functions() {
    for (text, modifiers, wanted) in [
        ("hurry", "ed", "hurried"),
        ("bake", "ed.capitalize", "Baked"),
        ("go", "ed", "goed"),
        ("die", "s", "dies"),
        ("month", "s", "monthes"),
        ("day", "s", "days"),
        ("spy of the crown", "firstS", "spies of the crown"),
        ("fox", "firstS", "foxes "),
        ("hour", "a", "a hour"),
        ("Unicorn", "a", "a Unicorn"),
        ("urn", "a", "an urn"),
        ("", "a.s", "a s"),
        ("o'neil émile 3rd", "capitalizeAll", "O'Neil éMile 3rd"),
        ("<b>old</b>", "capitalize", "<b>old</b>"),
        ("élan", "capitalize", "Élan"),
        ("banana", "replace(an,{').uppercase", "B{'{'A"),
    ] {
        for rule in ["#plain.@#", "#nested.@#", "[x:#plain#]#x.@#", &format!("[x:{text}]#x.@#")] {
            let grammar = json!({"origin": rule.replace('@', modifiers), "plain": text, "nested": "#plain#"});
            assert_eq!(gives(grammar), wanted, "{rule}");
        }
    }
}

#[test]
fn each_function_agrees_with_what_is_worked_out_at_import() {
    let texts = ["", " ", "y", "Ay", "by", "é y", "SKY", "a b c", "x-ray s", "UNIT", "Ui", "ash", "ß"];
    for name in ["capitalize", "capitalizeAll", "a", "s", "firstS", "ed"] {
        let rule: String = (0..texts.len()).map(|at| format!("[x:#t{at}#]#x.{name}#/")).collect();
        let symbols = texts.iter().enumerate().map(|(at, &text)| (format!("t{at}"), text));
        let wanted: String = texts.iter().map(|text| Modifier::parse(name).unwrap().apply(text) + "/").collect();
        assert_eq!(gives(symbols.chain([("origin".into(), &*rule)]).collect()), wanted);
    }
}

#[test]
fn text_stays_text() {
    assert_eq!(origin(r"\#1 \[a:b\] \\ {name} {#hero#}"), r"#1 [a:b] \ {name} {nobody}");
    for text in ["it's", "\"it's\"\r\n\t// a", "", "a\u{3000}b\u{a0}", "{$x} | '"] {
        assert_eq!(origin(text), text);
        assert_eq!(origin(&format!("[hero:{text}]#hail#")), format!("hail, {text}"));
    }
}

#[test]
fn an_action_draws_once() {
    assert_eq!(origin("[x:#name#]#x# and #x.s#"), "Ada and Adas|Bram and Brams");
    assert_eq!(origin("[x:#name.a#][y:#x#!]#y##y#"), "a Bram!a Bram!|an Ada!an Ada!");
    assert_eq!(origin("[name:#name#]#name##name#"), "AdaAda|BramBram");
    assert_eq!(origin("[x:#crown##hero#]#x##hero#"), "AdaAda|BramBram");
}

#[test]
fn an_action_of_several_rules_is_picked_from_at_each_read() {
    assert_eq!(origin("[x:a,b]#x##x#"), "aa|ab|ba|bb");
    assert_eq!(origin("[x:#name#,-]#x##x#"), "--|-Ada|-Bram|Ada-|AdaAda|Bram-|BramBram");
    assert_eq!(
        origin("#[hero:a,b]hail#/#[hero:c]hail#/#hail#"),
        "hail, a/hail, c/hail, nobody|hail, b/hail, c/hail, nobody"
    );
}

#[test]
fn an_action_lasts_as_long_as_in_tracery() {
    assert_eq!(origin("[hero:Ada]#hail#/#hero#"), "hail, Ada/Ada");
    assert_eq!(origin("#[hero:Ada]hail.capitalize#/#hail#"), "Hail, Ada/hail, nobody");
    assert_eq!(origin("[hero:Ada][hero:Bram]#hero#[hero:POP]#hero#[hero:POP]#hero#"), "BramAdanobody");
    assert_eq!(origin("#[#crown#]hail#/#hero#"), "hail, Ada/Ada|hail, Bram/Bram");
    assert_eq!(origin("#hail##crown#"), "hail, nobody");
    assert_eq!(origin("#maybe##hero#"), "Cy|nobody");
    assert_eq!(origin("[hero:Di]#maybe##maybe##hail#"), "hail, Cy|hail, Di");
}

#[test]
fn symbols_that_share_a_name_are_not_multiplied_out() {
    let rules: Vec<_> = (0..8).map(|number| format!("#h#{number}")).collect();
    let grammar = json!({"origin": "[h:#n#]#s##s##s##s##s#", "s": rules, "n": ["a", "b"]});
    let story = import_tracery(&grammar.to_string()).unwrap().story;
    assert_eq!(story.lines().count(), 5);
    assert!(draws(&story).take(50).all(|text| text.matches(&text[..1]).count() == 5));
}

#[test]
fn recursion_keeps_its_odds_and_its_names() {
    let owls = json!({"origin": "#adj# owl", "adj": ["old", "very #adj#"]}).to_string();
    let Imported { story, warnings } = import_tracery(&owls).unwrap();
    let count = |wanted| draws(&story).take(4_000).filter(|text| text == wanted).count();
    assert!(
        warnings.is_empty() && count("old owl").abs_diff(2_000) < 130 && count("very very old owl").abs_diff(500) < 90
    );

    let tally = json!({"origin": "[n:]#more##n#", "more": ["", "x[n:#n#y]#more#"]}).to_string();
    assert!(draws(&import_tracery(&tally).unwrap().story).take(99).all(|it| it.matches('x').count() * 2 == it.len()));
    let echo = json!({"origin": ["#x#", "[x:b]#origin#"], "x": "a"});
    assert_eq!(gives(echo), "a|b");
}

#[test]
fn a_recursion_that_grows_is_ended_and_one_with_no_end_refused() {
    let Imported { story, warnings } =
        import_tracery(r##"{"origin": ["x", "#origin##origin##origin##origin#"]}"##).unwrap();
    assert!(warnings[0].message.contains("tends to go on") && draws(&story).take(20).all(|text| text.len() < 100_000));
    assert!(refusal(json!({"a": ["end", "#c#"], "c": "#c##c#"})).starts_with("symbol `c`: its recursion never ends"));
    assert_eq!(gives(json!({"origin": "[origin:x]#origin#"})), "x");
}

#[test]
fn any_name_can_be_a_symbol_or_a_variable() {
    let names = "count sum min record random random_weighted roll chance repeat schedule call slice length exhausted \
        import param when by _ null if old new self Event Time string kept capitalize a-b 1st ² Ⓐ 名 🐺 \u{301}";
    for name in names.split(' ') {
        let rule = format!("[v:#{name}.capitalize#]#{name}#[{name}:#v#c]#other#");
        let grammar = json!({"origin": format!("[v:a]{rule}"), name: "#v#b", "a_b": "", "other": format!("#{name}#")});
        let story = import_tracery(&grammar.to_string()).unwrap().story;
        assert_eq!(draws(&story).next().unwrap(), "AbbAbc", "{story}");
    }
}

#[test]
fn what_has_no_equal_is_reported() {
    for (rules, text, words) in [
        (r##""#n.sparkle.s#""##, "Adas", "`.sparkle` on `#n#`"),
        (r##""#nmae#""##, "((nmae))", "`#nmae#` is not defined"),
        (r##""#x#[x:a]""##, "((x))", "may be read before it is set"),
        (r##""#[x:a]##x#""##, "a", "a tag of actions alone"),
        (r##""[x:1:2]#x#""##, "1:2", "Tracery cuts"),
        (r#""a[x:POP]""#, "a", "`[x:POP]` is left out"),
        (r#""a[sic]""#, "a", "`[sic]`"),
        (r#""no. #1""#, "no. #1", "`#` starts no tag"),
        (r#""a [b""#, "a [b", "`[` has no partner"),
        (r#"":]""#, ":]", "`]` has no partner"),
        (r#""a\\""#, "a\\", "may lose"),
        (r##""[x:\\#n\\#]#x#""##, "#n#", "all but the last"),
        ("[]", "", "has no rules"),
        ("[7]", "", "not a string"),
        (r#""a", "origin": "b""#, "b", "more than once"),
        (r#""hi", "about": {"by": "me"}"#, "hi", "left out"),
        (r#""hi", "last words": """#, "hi", "called `last_words`"),
    ] {
        let Imported { story, warnings } = import_tracery(&format!(r#"{{"origin": {rules}, "n": "Ada"}}"#)).unwrap();
        assert_eq!(draws(&story).next().unwrap(), text);
        assert!(warnings.len() == 1 && warnings[0].message.contains(words), "{warnings:?}");
    }
}

#[test]
fn bad_json_is_located_in_characters() {
    assert_eq!(refusal("{\n  \"é\": [\"a\" \"b\"]\n}"), "line 2, column 13: not JSON: expected `,` or `]`");
    assert_eq!(refusal(r#"{"a": "b"} x"#), "line 1, column 12: not JSON: trailing characters");
    assert_eq!(refusal(""), "line 1, column 1: the file is empty");
    assert_eq!(refusal("{}"), "line 1, column 2: the grammar has no symbols");
    assert!(refusal("[]").contains("expected an object of symbols"));
    assert_eq!(import_tracery("\u{feff}{\"a\": \"b\"}").unwrap().story, "table a { 'b' }\n");
}

#[test]
fn long_chains_pass_and_limits_are_named() {
    let links = (0..1_000).map(|level| (format!("s{level}"), format!("#s{}#", level + 1)));
    assert_eq!(
        gives(links.chain([("origin".into(), "[x:a]#s0#".into()), ("s1000".into(), "#x#".into())]).collect()),
        "a"
    );
    assert!(refusal(json!({"o": "[".repeat(10_000) + &"]".repeat(10_000)})).contains("limit of 200"));
    let swollen = format!("[x:a]#x{}#", format!(".replace(a,{})", "a".repeat(99)).repeat(9));
    assert!(refusal(json!({"o": swollen})).contains("more text than the limit"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rules_give_a_story_that_draws_unless_they_never_end(
        rules in prop::collection::vec(r#"(#[bcx](\.a|\.s)?#|\[[cx]:|POP|[\[\]#,:{}'"\\ é\n]|\]){0,8}"#, 5),
    ) {
        match import_tracery(&json!({"origin": rules[..2], "b": rules[2], "c": rules[3..]}).to_string()) {
            Ok(Imported { story, .. }) => prop_assert_eq!(draws(&story).take(2).count(), 2),
            Err(error) => prop_assert!(error.to_string().lines().all(|line| line.contains("never ends")), "{error}"),
        }
    }
}
