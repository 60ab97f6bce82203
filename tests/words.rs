//! The words library, as a game uses it.

use std::collections::BTreeSet;

use moirai::words::{Cast, Limit, Limits, Member, PoolSpec, Rng, Words, WordsError};

#[path = "support/counting.rs"]
mod counting;

const RNG: Rng = Rng::new(42);
const NOTHING: [&str; 0] = [];

fn pool<const N: usize>(name: &str, entries: [&str; N]) -> PoolSpec {
    PoolSpec::new(name, entries)
}

fn numbered(name: &str, count: usize) -> PoolSpec {
    PoolSpec::new(name, (0..count).map(|number| format!("{name}{number}")))
}

fn people() -> Vec<PoolSpec> {
    vec![
        pool("given", ["Ines", "Odo", "Tamsin", "Wulf"]),
        pool("family", ["Reed", "Thorn", "Ashby", "Quill"]),
        pool("person", ["{given} {family}"]),
    ]
}

/// The people, and more.
fn load(more: impl IntoIterator<Item = PoolSpec>) -> Words {
    Words::new(&people().into_iter().chain(more).collect::<Vec<_>>(), NOTHING).unwrap()
}

fn draws(words: &Words, pool: &str, count: u64) -> Vec<String> {
    (0..count).map(|request| words.generate(pool, &RNG, request).unwrap()).collect()
}

/// What an entry gives for 100 requests.
fn lines(entry: &str) -> Vec<String> {
    draws(&load([pool("line", [entry])]), "line", 100)
}

fn variety<T: Ord>(items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().collect::<BTreeSet<_>>().len()
}

fn word(text: &str, index: usize) -> &str {
    text.split(' ').nth(index).unwrap()
}

fn seeds() -> impl Iterator<Item = Rng> {
    (0..50).map(Rng::new)
}

mod templates {
    use super::*;

    #[test]
    fn modifiers_apply_from_left_to_right_and_braces_double() {
        let words =
            load([pool("beast", ["élan-ox"]), pool("line", ["{{{beast|a|cap}}} { beast | cap | a } {beast|title|s}"])]);
        assert_eq!(draws(&words, "line", 1), ["{An élan-ox} an Élan-ox Élan-Oxen"]);
    }

    #[test]
    fn weights_set_the_odds() {
        let words = load([PoolSpec::weighted("die", [("one", 1), ("never", 0), ("three", 3)])]);
        let results = draws(&words, "die", 8_000);
        assert_eq!(variety(&results), 2);
        assert!(results.iter().filter(|result| *result == "one").count().abs_diff(2_000) < 150);
    }

    #[test]
    fn a_slot_written_twice_draws_twice() {
        assert_eq!(variety(lines("{given} {given}")), 16);
    }

    #[test]
    fn a_binding_and_its_forms_are_one_draw() {
        for line in lines("{a=person}/{b=person|hide}{a.given} {a.family}/{b|upper}/{b.given|upper} {b.family|upper}") {
            let parts: Vec<_> = line.split('/').collect();
            assert_eq!((parts[0], parts[2]), (parts[1], parts[3]));
        }
    }

    #[test]
    fn a_binding_holds_the_draw_and_a_form_what_its_first_slot_printed() {
        let words = load([
            pool("beast", ["ox"]),
            pool("pair", ["{beast|cap} and {beast|s}"]),
            pool("line", ["{b=beast|a|cap}! The {b}! {p=pair|hide}{p.beast}"]),
        ]);
        assert_eq!(draws(&words, "line", 1), ["An ox! The ox! Ox"]);
    }

    #[test]
    fn a_binding_hides_a_pool_for_the_rest_of_its_entry_only() {
        let results = lines("{given} {given=family} {given} {person}");
        assert!(results.iter().all(|line| word(line, 1) == word(line, 2)));
        assert_eq!(variety(results.iter().flat_map(|line| [word(line, 0), word(line, 3)])), 4);
    }

    #[test]
    fn a_form_belongs_to_the_draw_that_was_kept() {
        let picky = pool("picky", ["{given} {family}"]).avoiding(["Ines Reed", "Odo Reed", "Wulf Reed", "Wulf Quill"]);
        let words = load([picky, pool("line", ["{p=picky} {p.given} {p.family}"])]);
        assert!(draws(&words, "line", 100).iter().all(|line| (0..2).all(|at| word(line, at) == word(line, at + 2))));
    }

    #[test]
    fn once_is_the_same_everywhere_under_a_seed() {
        let words =
            load([pool("a", ["{person|once}"]), pool("b", ["{given|hide}{p=person|once|hide}{p.given} {p.family}"])]);
        assert_eq!(variety([draws(&words, "a", 20), draws(&words, "b", 20)].concat()), 1);
        assert!(variety(seeds().map(|rng| words.generate("a", &rng, 0).unwrap())) > 10);
    }

    #[test]
    fn sticky_may_be_bound() {
        let words =
            load([pool("rank", ["guild {given}", "army {given}"]), pool("line", ["{r=rank|sticky} {r.given}"])]);
        let results = draws(&words, "line", 100);
        assert!(results.iter().all(|line| word(line, 1) == word(line, 2)));
        assert_eq!(variety(&results), 4);
    }

    #[test]
    fn sticky_keeps_the_entry_and_draws_its_slots_afresh() {
        let words = load([pool("rank", ["guild {given}", "army {given}"]), pool("line", ["{rank|sticky}"])]);
        let results = draws(&words, "line", 100);
        assert_eq!((variety(results.iter().map(|line| word(line, 0))), variety(&results)), (1, 4));
        assert_eq!(variety(seeds().map(|rng| word(&words.generate("line", &rng, 0).unwrap(), 0).to_owned())), 2);
    }

    #[test]
    fn context_is_used_as_it_is_and_must_be_given() {
        let words = load([pool("line", ["{$who|upper}: {'x'|s($n)}"]), pool("'x'", ["wolf"])]);
        let draw = |context| words.generate_with("line", &RNG, 0, context);
        assert_eq!(draw(&[("n", "1"), ("who", "{given}")]).unwrap(), "{GIVEN}: wolf");
        assert_eq!(draw(&[("who", "")]), Err(WordsError::MissingContext { name: "n".into() }));
        let not_a_count = WordsError::NotACount { name: "n".into(), value: "few".into() };
        assert_eq!(draw(&[("who", ""), ("n", "few")]), Err(not_a_count));
        assert_eq!(draw(&[("who", "I"), ("n", "2")]).unwrap(), "I: wolves");
        assert_eq!(words.cast("line", &RNG, 1), Err(WordsError::MissingContext { name: "who".into() }));
    }

    #[test]
    fn capacity_sums_entries_and_multiplies_slots() {
        let words = load([
            PoolSpec::weighted("mix", [("{person}", 1), ("{given}", 9), ("x", 1), ("{person}", 0), ("y", 1)])
                .avoiding(["Y"]),
            pool("fixed", ["{p=given}{p}{$x}{person|once}{mix|sticky}"]),
            pool("vast", [&"{person}".repeat(20)]),
        ]);
        assert_eq!(["mix", "fixed", "vast"].map(|pool| words.capacity(pool).unwrap()), [21, 64, u64::MAX]);
    }
}

mod avoiding {
    use super::*;

    #[test]
    fn a_pools_list_holds_wherever_it_is_drawn() {
        let words =
            load([pool("some", ["{given}"]).avoiding(["INES", "odo"]), pool("line", ["{some} {s=some|hide}{s}"])]);
        assert_eq!(variety(draws(&words, "some", 100)), 2);
        assert_eq!(variety(draws(&words, "line", 100)), 4);
    }

    #[test]
    fn the_global_list_holds_for_whole_results_only() {
        let words = Words::new(&people(), ["ines", "ODO", "Wulf Reed"]).unwrap();
        assert_eq!(variety(draws(&words, "given", 100)), 2);
        assert_eq!(variety(draws(&words, "person", 400)), 15);
        assert_eq!(
            words.cast("person", &RNG, 16),
            Err(WordsError::NotEnoughDistinct { pool: "person".into(), wanted: 16, got: 15 })
        );
    }

    #[test]
    fn luck_never_fails_a_draw() {
        let mood = PoolSpec::weighted("mood", [("grim", u32::MAX), ("glad", 1)]);
        let words = load([mood, pool("line", ["{mood} {mood}"]).avoiding(["grim grim", "glad grim", "grim glad"])]);
        assert_eq!(draws(&words, "line", 50), ["glad glad"; 50]);
    }

    #[test]
    fn sticky_never_keeps_to_an_entry_that_is_wholly_avoided() {
        let rank = pool("rank", ["{x}", "{given}", "{family}"]).avoiding(["x"]);
        let words = load([pool("x", ["x"]), rank, pool("line", ["{rank|sticky}"])]);
        for rng in seeds() {
            assert_eq!(variety((0..60).map(|request| words.generate("line", &rng, request).unwrap())), 4);
        }
    }

    #[test]
    fn a_search_does_not_move_what_the_seed_fixed() {
        let rank = pool("rank", ["a{x}", "b{x}"]);
        let lines = [pool("s", ["{rank|sticky}"]).avoiding(["ax"]), pool("o", ["{rank|once}"]).avoiding(["ax"])];
        let words = load(
            [pool("x", ["x"]), rank, pool("s0", ["{rank|sticky}"]), pool("o0", ["{rank|once}"])]
                .into_iter()
                .chain(lines),
        );
        for (rng, [strict, free]) in seeds().zip([["s", "s0"], ["o", "o0"]].into_iter().cycle()) {
            assert_eq!(words.generate(strict, &rng, 0).is_ok(), words.generate(free, &rng, 0).unwrap() == "bx");
        }
    }

    #[test]
    fn a_pool_with_nothing_left_is_named_with_its_capacity() {
        let words = load([pool("none", ["{given}"]).avoiding(["Ines", "Odo", "Tamsin", "Wulf"])]);
        let error = words.generate("none", &RNG, 0).unwrap_err();
        assert_eq!(error.to_string(), "pool `none`, of capacity 4, has nothing left to give");
    }
}

mod casts {
    use super::*;

    fn not_enough(pool: &str, wanted: usize, got: usize) -> WordsError {
        WordsError::NotEnoughDistinct { pool: pool.into(), wanted, got }
    }

    #[test]
    fn a_cast_of_everything_succeeds() {
        let words = load([numbered("d", 10), pool("code", ["{d}{d}{d}{d}"])]);
        assert_eq!(variety(words.cast("code", &RNG, 10_000).unwrap()), 10_000);
    }

    #[test]
    fn a_cast_of_everything_reaches_rare_and_nested_results_and_no_avoided_one() {
        let rare = PoolSpec::weighted("rare", [("common", u32::MAX), ("{person}", 1), ("{given|upper} {family}", 1)]);
        let pools = [people(), vec![rare.avoiding(["Odo Reed"]), pool("line", ["{r=rare|hide}{r}"])]].concat();
        let words = Words::new(&pools, ["wulf quill"]).unwrap();
        for rng in seeds() {
            assert_eq!(variety(words.cast("line", &rng, 15).unwrap().iter().map(|text| text.to_lowercase())), 15);
            assert_eq!(words.cast("line", &rng, 16), Err(not_enough("line", 16, 15)));
        }
    }

    #[test]
    fn components_are_compared_ignoring_case() {
        let words = load([pool("name", ["Éa", "éA", "Odo"]), pool("line", ["{name} {family}"])]);
        assert_eq!(words.cast_distinct("line", &RNG, 3, &["name"]), Err(not_enough("line", 3, 2)));
    }

    #[test]
    fn a_redraw_has_no_context() {
        let words = load([pool("line", ["{$who}"])]);
        let member = Member { text: "Odo".into(), components: vec![] };
        let mut cast = Cast { pool: "line".into(), distinct: vec![], members: vec![member] };
        assert_eq!(words.redraw(&mut cast, &RNG, 0, 0), Err(WordsError::MissingContext { name: "who".into() }));
    }

    #[test]
    fn a_larger_cast_starts_with_the_smaller() {
        let words = load([]);
        let all = words.cast("person", &RNG, 16).unwrap();
        assert_eq!(all[0], words.generate("person", &RNG, 0).unwrap());
        assert!((0..16).all(|n| words.cast("person", &RNG, n).unwrap() == all[..n]));
    }

    #[test]
    fn too_large_a_cast_says_how_many_there_are() {
        let words =
            load([pool("twins", ["{given}", "{given|upper}"]), numbered("few", 2), pool("line", ["{given} {few}"])]);
        assert_eq!(words.cast("person", &RNG, usize::MAX), Err(not_enough("person", usize::MAX, 16)));
        assert_eq!(words.cast("twins", &RNG, 5), Err(not_enough("twins", 5, 4)));
        assert_eq!(words.cast_distinct("line", &RNG, 3, &["few"]), Err(not_enough("few", 3, 2)));
        assert_eq!(words.cast_distinct("twins", &RNG, 5, &["twins"]), Err(not_enough("twins", 5, 4)));
    }

    #[test]
    fn components_do_not_repeat_at_any_depth_and_are_kept_as_drawn() {
        let words = load([pool("line", ["{person|upper}"])]);
        for rng in seeds() {
            let cast = words.cast_distinct("line", &rng, 4, &["family", "given"]).unwrap();
            assert_eq!(variety(cast.texts().flat_map(|text| text.split(' '))), 8);
            for member in &cast.members {
                let [given, family] = &member.components[..] else { panic!("{member:?}") };
                assert_eq!((&*given.pool, &*family.pool), ("given", "family"));
                assert_ne!(given.text, given.text.to_uppercase());
                assert_eq!(member.text, format!("{} {}", given.text, family.text).to_uppercase());
            }
        }
    }

    #[test]
    fn early_members_do_not_leave_the_last_without_a_name() {
        // Only one way of pairing the names is left.
        let avoid = ["Ines Thorn", "Ines Ashby", "Ines Quill", "Odo Ashby", "Odo Quill", "Tamsin Quill"];
        let words = load([
            pool("picky", ["{given} {family}"]).avoiding(avoid),
            PoolSpec::weighted("greedy", [("{given}-{given}", 3), ("{given}", 1)]),
        ]);
        for rng in seeds() {
            let cast = words.cast_distinct("picky", &rng, 4, &["given", "family"]).unwrap();
            let expected = ["Ines Reed", "Odo Thorn", "Tamsin Ashby", "Wulf Quill"];
            assert_eq!(cast.texts().collect::<BTreeSet<_>>(), expected.into());
            assert!(
                words.cast_distinct("greedy", &rng, 4, &["given"]).unwrap().texts().all(|text| !text.contains('-'))
            );
        }
    }

    #[test]
    fn a_cast_that_no_arrangement_allows_is_refused() {
        let words = load([pool("pair", ["{given} {given}"])]);
        assert_eq!(words.cast_distinct("pair", &RNG, 3, &["given"]), Err(not_enough("pair", 3, 2)));
    }

    #[test]
    fn once_is_exempt_from_components() {
        let words = load([pool("line", ["{given} of {given|once}"])]);
        let cast = words.cast_distinct("line", &RNG, 4, &["given"]).unwrap();
        assert_eq!([0, 2].map(|at| variety(cast.texts().map(|text| word(text, at)))), [4, 1]);
    }

    #[test]
    fn a_redrawn_member_is_new_and_shares_no_component() {
        let words = load([]);
        let mut cast = words.cast_distinct("person", &RNG, 3, &["given", "family"]).unwrap();
        for counter in 0..60 {
            let (before, index) = (cast.clone(), counter as usize % 3);
            let mut saved: Cast = serde_json::from_str(&serde_json::to_string(&cast).unwrap()).unwrap();
            let text = words.redraw(&mut cast, &RNG, index, counter).unwrap();
            assert!(before.texts().all(|old| old != text) && cast.members[index].text == text);
            assert!((0..3).all(|other| other == index || cast.members[other] == before.members[other]));
            assert_eq!(variety(cast.texts().flat_map(|text| text.split(' '))), 6);
            words.redraw(&mut saved, &RNG, index, counter).unwrap();
            assert_eq!(saved, cast);
        }
    }

    #[test]
    fn a_failed_redraw_leaves_the_cast_alone() {
        let words = load([]);
        let full = words.cast_distinct("given", &RNG, 4, &[]).unwrap();
        let mut cast = full.clone();
        assert_eq!(
            words.redraw(&mut cast, &RNG, 0, 0),
            Err(WordsError::Exhausted { pool: "given".into(), capacity: 4 })
        );
        assert_eq!(words.redraw(&mut cast, &RNG, 4, 0), Err(WordsError::NoSuchMember { index: 4, members: 4 }));
        assert_eq!(cast, full);
    }
}

mod determinism {
    use super::*;

    /// A grammar that uses every kind of luck: weights, bindings, `once`, `sticky`, redraws and searches.
    fn town() -> Vec<PoolSpec> {
        let more = [
            PoolSpec::weighted("mood", [("grim", 1_000_000), ("glad", 1), ("wry", 1), ("shy", 1)]),
            pool("mild", ["{mood}"]).avoiding(["grim"]),
            pool("elder", ["{given}"]).avoiding(["Odo", "Wulf"]),
            PoolSpec::weighted("rank", [("{family} hand", 2), ("{given} guard", 3)]),
            pool("line", ["{p=person}, {mild} {rank|sticky}, asks {elder} of {family|once} for {p.family} land"]),
        ];
        [&people()[..], &more].concat()
    }

    /// Users keep seeds that they like. If this has to change, so has every one of their worlds.
    #[test]
    fn the_stream_is_frozen() {
        let mut rng = RNG.fork(Rng::label("fate"));
        let numbers = (rng.key(), rng.next_u64(), rng.below(1_000), rng.unit());
        let words = Words::new(&town(), NOTHING).unwrap();
        let mut cast = words.cast_distinct("person", &RNG, 3, &["given"]).unwrap();
        words.redraw(&mut cast, &RNG, 1, 5).unwrap();
        let texts =
            [draws(&words, "line", 4), words.cast("mood", &RNG, 4).unwrap(), cast.texts().map(String::from).collect()];
        insta::assert_snapshot!(format!("{numbers:?}\n{}", texts.concat().join("\n")), @r#"
        (7163509353183997730, 12517643709676016500, 945, 0.6829397534895983)
        Wulf Thorn, glad Reed hand, asks Ines of Ashby for Thorn land
        Ines Quill, glad Reed hand, asks Ines of Ashby for Quill land
        Tamsin Thorn, wry Thorn hand, asks Ines of Ashby for Thorn land
        Tamsin Ashby, glad Reed hand, asks Ines of Ashby for Ashby land
        grim
        glad
        shy
        wry
        Odo Quill
        Ines Ashby
        Wulf Ashby
        "#);
    }

    #[test]
    fn a_request_names_its_result_whatever_came_before() {
        let words = Words::new(&town(), NOTHING).unwrap();
        let expected = std::thread::scope(|scope| scope.spawn(|| draws(&words, "line", 50)).join().unwrap());
        let other = load([pool("none", ["{given|hide}"]).avoiding([""])]);
        for request in (0..50).rev() {
            words.generate("line", &Rng::new(request), request).unwrap();
            other.generate(["person", "none"][request as usize % 2], &RNG, request).ok();
            assert_eq!(words.generate("line", &RNG, request).unwrap(), expected[request as usize]);
        }
    }

    #[test]
    fn other_pools_may_be_added_removed_or_reordered() {
        let mut pools = town();
        let results = |pools: &[PoolSpec], pool| draws(&Words::new(pools, NOTHING).unwrap(), pool, 50);
        let expected = results(&pools, "line");
        assert_eq!(results(&people(), "person"), results(&pools, "person"));
        pools.reverse();
        pools.insert(2, pool("extra", ["{line} {$x}"]));
        assert_eq!(results(&pools, "line"), expected);
    }

    #[test]
    fn a_pools_own_entries_move_its_results_and_no_others() {
        let mut pools = people();
        pools[0] = pool("given", ["Ines", "Odo", "Tamsin", "Wulf", "Yara"]);
        let before = draws(&load([]), "person", 100);
        let after = draws(&Words::new(&pools, NOTHING).unwrap(), "person", 100);
        assert!(before.iter().zip(&after).all(|(before, after)| word(before, 1) == word(after, 1)));
        assert_ne!(before, after);
    }

    #[test]
    fn a_redraw_takes_its_luck_from_the_counter_alone() {
        let words = load([numbered("ship", 100_000)]);
        let redrawn = |size, index, counter| {
            words.redraw(&mut words.cast_distinct("ship", &RNG, size, &[]).unwrap(), &RNG, index, counter).unwrap()
        };
        assert_eq!(redrawn(2, 0, 7), redrawn(9, 5, 7));
        assert_eq!(variety((0..20).map(|counter| redrawn(2, 0, counter))), 20);
    }

    #[test]
    fn a_slot_is_moved_only_by_slots_of_its_own_pool() {
        let expected = lines("{given} {given}");
        assert_eq!(lines("{family|hide}{given} {person|hide}{g=given|hide}{g}"), expected);
        assert_ne!(lines("{given|hide}{given} {given}"), expected);
    }

    #[test]
    fn context_moves_nothing() {
        let words = load([pool("line", ["{$a}{person}{$b}"])]);
        let with = |request| words.generate_with("line", &RNG, request, &[("a", "<"), ("b", "")]).unwrap();
        assert_eq!((0..100).map(with).collect::<Vec<_>>(), lines("<{person}"));
    }

    #[test]
    fn pools_and_seeds_have_their_own_luck() {
        let words = load([pool("twin", ["{given} {family}"])]);
        let same = |other: &dyn Fn(u64) -> String| {
            (0..).zip(draws(&words, "person", 1_600)).filter(|(n, text)| other(*n) == *text).count()
        };
        assert!(same(&|n| words.generate("twin", &RNG, n).unwrap()).abs_diff(100) < 40);
        assert!(same(&|n| words.generate("person", &Rng::new(43), n).unwrap()).abs_diff(100) < 40);
        assert!(same(&|n| words.generate("person", &RNG, n + 1).unwrap()).abs_diff(100) < 40);
    }

    #[test]
    fn a_warm_draw_into_a_buffer_allocates_nothing() {
        let words = Words::new(&[town(), vec![pool("call", ["{$who|a|cap}: {line|upper}"])]].concat(), ["x"]).unwrap();
        let (simple, mut line) = (load([]), String::new());
        let mut allocations = |requests: std::ops::Range<u64>| {
            let before = counting::so_far().allocations;
            for request in requests {
                line.clear();
                words.generate_into("call", &RNG, request, &[("who", "élan")], &mut line).unwrap();
                simple.generate_into("person", &RNG, request, &[], &mut line).unwrap();
            }
            counting::so_far().allocations - before
        };
        assert!(allocations(0..500) > 0);
        assert_eq!(allocations(500..1_000), 0);
    }
}

mod faults {
    use super::*;

    fn refusal(more: impl IntoIterator<Item = PoolSpec>) -> String {
        Words::new(&people().into_iter().chain(more).collect::<Vec<_>>(), NOTHING).unwrap_err().to_string()
    }

    #[test]
    fn a_faulty_entry_is_named_with_its_pool_and_slot() {
        let entries = [
            "é {given",
            "{giv{en}",
            "a } b",
            "x {}",
            "{given|}",
            "{=given}",
            "{$}",
            "{$p=given}",
            "{given|s(2)}",
            "{nobody}",
            "{p.given}",
            "{p=person}{p.nope}",
            "{given|uper}",
            "{given|cap($n)}",
            "a {given|once|sticky}",
            "{$x|hide}",
            "{y=$x}",
            "{p=person}{p|once}",
            "{p=person}{q=p.given}",
            "{guest|once}",
            "{g=guest}{g.given}",
            "{line}",
        ];
        let guest = pool("guest", ["{given}", "the {$title}"]);
        insta::assert_snapshot!(entries.map(|entry| refusal([guest.clone(), pool("line", ["fine", entry])])).join("\n"), @r#"
        pool `line`, entry "é {given": at byte 3, this `{` is not closed; write `{{` for a brace
        pool `line`, entry "{giv{en}": at byte 0, this `{` is not closed; write `{{` for a brace
        pool `line`, entry "a } b": at byte 2, this `}` closes nothing; write `}}` for a brace
        pool `line`, entry "x {}": at byte 3, a name is missing
        pool `line`, entry "{given|}": at byte 7, a name is missing
        pool `line`, entry "{=given}": at byte 1, a name is missing
        pool `line`, entry "{$}": at byte 2, a name is missing
        pool `line`, entry "{$p=given}": at byte 1, a binding's name may not start with `$` or hold `.`
        pool `line`, entry "{given|s(2)}": at byte 9, a count is a context name in parentheses, as in `s($n)`
        pool `line`, entry "{nobody}": no pool is called `nobody`
        pool `line`, entry "{p.given}": no pool is called `p.given`
        pool `line`, entry "{p=person}{p.nope}": no pool is called `nope`
        pool `line`, entry "{given|uper}": `uper` in {given|uper} is not a modifier; there are cap, title, upper, lower, a, the, s, possessive, past, ing, third, ordinal, roman, spell, once, sticky and hide
        pool `line`, entry "{given|cap($n)}": in {given|cap($n)}, only `s` takes a count
        pool `line`, entry "a {given|once|sticky}": in {given|once|sticky}, `once` and `sticky` may not stand together
        pool `line`, entry "{$x|hide}": in {$x|hide}, a context slot takes no binding, `once`, `sticky` or `hide`
        pool `line`, entry "{y=$x}": in {y=$x}, a context slot takes no binding, `once`, `sticky` or `hide`
        pool `line`, entry "{p=person}{p|once}": in {p|once}, a recall takes no binding, `once`, `sticky` or `hide`
        pool `line`, entry "{p=person}{q=p.given}": in {q=p.given}, a recall takes no binding, `once`, `sticky` or `hide`
        pool `line`, entry "{guest|once}": in {guest|once}, `once` may not reach a context slot, whose text can change
        pool `guest`, entry "the {$title}": it has no {given} for {g.given} to recall
        a pool may not draw itself: line -> line
        "#);
    }

    #[test]
    fn a_faulty_pool_is_named() {
        assert_eq!(refusal([pool("given", ["x"])]), "two pools are called `given`");
        assert_eq!(refusal([pool("void", [])]), "pool `void` has no entries");
        let spent = PoolSpec::weighted("spent", [("x", 0), ("y", 1)]).avoiding(["Y"]);
        assert_eq!(refusal([spent]), "every entry of pool `spent` has weight 0 or is avoided");
        let cycle = [PoolSpec::weighted("a", [("end", 99), ("{b}", 1)]), pool("b", ["{c}"]), pool("c", ["{a}"])];
        assert_eq!(refusal(cycle), "a pool may not draw itself: a -> b -> c -> a");
    }

    #[test]
    fn an_unknown_pool_is_refused_by_every_call() {
        let (words, expected) = (load([]), Some(WordsError::NoSuchPool { name: "x".into() }));
        assert_eq!(words.generate("x", &RNG, 0).err(), expected);
        assert_eq!(words.capacity("x").err(), expected);
        assert_eq!(words.cast("x", &RNG, 0).err(), expected);
        assert_eq!(words.cast_distinct("person", &RNG, 1, &["x"]).err(), expected);
    }

    #[test]
    fn an_exponential_grammar_ends_at_a_limit_and_leaves_the_buffer_alone() {
        let doubling = (0..64).map(|level| pool(&format!("p{level}"), [&format!("{{p{}}}", level + 1).repeat(2)]));
        let words =
            load(doubling.chain([pool("p64", [""])])).with_limits(Limits { steps: 10_000, ..Limits::default() });
        let mut line = String::from("kept");
        let outcome = words.generate_into("p0", &RNG, 0, &[], &mut line);
        assert_eq!((outcome, &*line), (Err(WordsError::Limit { pool: "p0".into(), limit: Limit::Steps }), "kept"));
        assert_eq!(words.generate("p60", &RNG, 0).unwrap(), "");
    }

    #[test]
    fn any_text_loads_or_is_refused() {
        let tokens = [
            "{",
            "}",
            "{",
            "}",
            "|",
            "=",
            ".",
            "$",
            "(",
            ")",
            " ",
            "é",
            "p",
            "given",
            "person",
            "s",
            "once",
            "hide",
            "{p=person}",
        ];
        let (mut rng, mut loaded) = (RNG, 0);
        for _ in 0..5_000 {
            let entry: String = (0..rng.below(8)).map(|_| tokens[rng.below(tokens.len() as u64) as usize]).collect();
            match Words::new(&[people(), vec![pool("line", [&entry])]].concat(), NOTHING) {
                Ok(words) => loaded += usize::from(words.generate("line", &RNG, 0).is_ok()),
                Err(WordsError::Malformed { offset, .. }) => assert!(entry.is_char_boundary(offset), "{entry}"),
                Err(error) => assert!(error.to_string().contains("line"), "{error}"),
            }
        }
        assert!(loaded > 1_000);
    }
}
