use super::*;
use crate::words::GrammarErrorKind;

const NORSE: &str = "Astrid Bjorn Eirik Freydis Gunnar Gudrun Halfdan Hakon Ingrid Ivar Ketil Leif Olaf Ragnar Sigurd";

fn inventing(examples: &str) -> PoolDef {
    PoolDef { invent: true, ..pool("N", examples.split(' ')) }
}

#[test]
fn every_word_is_new_of_a_fitting_length_and_made_of_the_examples_pairs() {
    for examples in [NORSE, "Борис Вадим Марина Ирина Никита Роман", "さくら はるき はなこ あきら きみこ なるみ"]
    {
        let mut world = World::new(&[inventing(examples).avoiding(&["GUN"]).with_distinct(&[])]);
        let words = world.take_many("N", 100_000);
        assert!(world.exhausted(TOP) && (5..=world.grammar.capacity(TOP)).contains(&(words.len() as u64)));
        let lengths = || examples.split(' ').map(|example| example.chars().count());
        let known = format!(" {examples} ").to_lowercase();
        for word in words {
            assert!((lengths().min().unwrap() - 1..=lengths().max().unwrap() + 2).contains(&word.chars().count()));
            assert!(!word.chars().skip(1).any(char::is_uppercase) && !word.starts_with(char::is_lowercase), "{word}");
            let word = format!(" {word} ").to_lowercase();
            assert!(!known.contains(&word) && !word.contains("gun"), "{word}");
            let letters: Vec<_> = word.chars().collect();
            assert!(letters.windows(2).all(|pair| known.contains(&String::from_iter(pair))), "{word}");
        }
    }
}

#[test]
fn a_search_finds_every_word_that_luck_can() {
    let all = World::new(&[inventing(NORSE).with_distinct(&[])]).take_many("N", 100_000);
    let lucky: BTreeSet<_> = World::new(&[inventing(NORSE)]).take_many("N", 500).into_iter().collect();
    assert!(lucky.len() > 50 && lucky.iter().all(|word| all.contains(word)), "{}", lucky.len());
}

#[test]
fn once_and_sticky_fix_the_word() {
    let mut world = World::new(&[pool("T", ["{N|once} {N|sticky}"]), inventing(NORSE)]);
    assert_eq!(world.take_many("T", 20).iter().collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn examples_must_be_plain_and_enough() {
    let error = |examples| Grammar::build(&[inventing(examples)]).1.remove(0).kind;
    assert_eq!(error("Odo Ines"), GrammarErrorKind::NothingToInvent);
    for bad in ["Odo {$1}", "Odo ", &"a".repeat(65)] {
        assert_eq!(error(bad), GrammarErrorKind::BadExample);
    }
}
