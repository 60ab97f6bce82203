use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Modifier;
use crate::words::text::Text;

/// Applies modifiers, written `a|cap`, to `input`, in which `<…>` is a mark. Text and a mark stand before it.
fn modified(input: &str, modifiers: &str) -> String {
    let mut text = Text::default();
    text.push_str("é ox");
    text.mark(0, 5, 0);
    let (before, from) = (text.clone(), text.position());
    let mut open = Vec::new();
    for c in input.chars() {
        match c {
            '<' => open.push(text.len() as u32),
            '>' => text.mark(open.pop().unwrap(), text.len() as u32, 1),
            _ => text.string_mut().push(c),
        }
    }
    for name in modifiers.split('|') {
        Modifier::from_name(name).unwrap().apply(&mut text, from, None, &mut "left over".to_owned());
    }
    let mut shown = String::new();
    let marks = &text.marks()[1..];
    for (at, c) in text.since(from).char_indices().chain([(text.since(from).len(), '\0')]) {
        let at = from.byte + at as u32;
        shown.extend(marks.iter().filter(|mark| mark.start < at && mark.end == at).map(|_| ">"));
        shown.extend(marks.iter().filter(|mark| mark.start == at).map(|mark| if mark.end == at { "<>" } else { "<" }));
        shown.push(c);
    }
    shown.pop();
    text.truncate(from);
    assert_eq!(text, before);
    shown
}

/// Checks cases written `input = wanted; …`, where an input alone must not change, and reports all that fail.
#[track_caller]
fn check(modifiers: &str, cases: &str) {
    let wrong: Vec<_> = cases
        .split(';')
        .map(str::trim)
        .map(|case| case.split_once(" = ").unwrap_or((case, case)))
        .map(|(input, wanted)| (modified(input, modifiers), wanted))
        .filter(|(got, wanted)| got != wanted)
        .collect();
    assert!(wrong.is_empty(), "(got, wanted): {wrong:?}");
}

#[track_caller]
fn check_article(article: &str, phrases: &str) {
    let cases: Vec<_> = phrases.split(';').map(|phrase| format!("{0} = {article} {0}", phrase.trim())).collect();
    check("a", &cases.join(";"));
}

/// Checks plurals, and that each stays as it is under a second `s`.
#[track_caller]
fn check_plurals(cases: &str) {
    check("s", cases);
    check("s|s", cases);
}

#[test]
fn articles_go_by_sound() {
    check_article(
        "an",
        "apple; hour; hourglass; Honest man; honourable end; heirloom; hors d'oeuvre; umbrella; usher; utter fool; urn;
         uninvited guest; unimportant; unidentified; unironic; unusual; uneasy; unending; upending; onerous task; onion;
         oneiric; Euler path; Yggdrasil; Xbox; O'Brien; udon",
    );
    check_article(
        "a",
        "house; horse; honey; houri; historian; hymn; rhythm; myth; useful tool; utopia; ukulele; Ukrainian;
         unicorn; union; uniform; universe; unidirectional; unilateral; unanimous; eunuch; European; ewe; ewer; one;
         one-eyed king; once-great city; oneness; ouija board; yak; xylophone; Mr Stone; St Ada; M'lord; shh;
         usurper",
    );
}

#[test]
fn articles_read_numerals_aloud() {
    check_article(
        "an",
        "8; 80; 800-year; 8th; 11; 11th; 18-year war; 11,000; 18000; 11000000; 1812 map; $8 fee; 11.5; 8%",
    );
    check_article("a", "1; 0; 7; 110-year peace; 180; 1,100; 1800-year peace; 118; 110000; -8; #8; 1.8; 21st");
}

#[test]
fn articles_tell_initialisms_from_shouting() {
    check_article(
        "an",
        "NPC; NPCs; FBI agent; F.B.I. agent; MP; HTML page; SOS; SUV; RPG; MMORPG; EU law; X-ray; S-bend; M16; mp3; nth;
         mRNA; LED; A; A-frame; F; HOUR; UGLY ORC; URN; UNINVITED GUEST; UNDEAD; OWL",
    );
    check_article(
        "a",
        "UFO; US ship; U.S. ship; USB key; URL; UN envoy; U-boat; Y-fork; CPU; NASA probe; NATO; FOX; SUN; SWORD;
         STRANGER; MAN; SKY; SPY; HROTHGAR; LLAMA; UNICORN; ONE-EYED KING; NO; MÜLLER; YMCA",
    );
}

#[test]
fn articles_look_past_quotes_and_accents() {
    check_article(
        "an",
        "\"hour\"; “elf”; (old) map; *ogre*; élan; Île; Æsir; über-mage; Úna; u\u{308}ber; Ōkami; Ωmega",
    );
    check_article("a", "'useful' idiot; «roi»; Ñandú; Čech; fée; sé; Rémy; ?!; 龍");
}

#[test]
fn articles_are_not_doubled() {
    check("a", "a wolf; An elf; the Ashen Hand; THE END; \"The Raven\"; ");
    check("the", "a wolf; The Ashen Hand; Crown = the Crown; Theodore = the Theodore; A-frame = the A-frame; ");
    check("a", "Anne = an Anne; theatre = a theatre; ant = an ant");
    assert_eq!(modified(" elf", "a|a|the"), " an elf");
}

#[test]
fn regular_plurals_follow_the_spelling() {
    check_plurals(
        "cat = cats; city = cities; day = days; soliloquy = soliloquies; box = boxes; witch = witches; lich = liches;
         marsh = marshes; glass = glasses; bus = buses; atlas = atlases; lens = lenses; topaz = topazes; quiz = quizzes;
         monarch = monarchs; arch = arches; march = marches; epoch = epochs; brooch = brooches; stomach = stomachs;
         hero = heroes; piano = pianos; zoo = zoos; month = months; café = cafés; llama = llamas; sea = seas;
         taxi = taxis; guru = gurus; plateau = plateaus; gas = gases; canvas = canvases; rhinoceros = rhinoceroses;
         cromlech = cromlechs; ibis = ibises",
    );
}

#[test]
fn irregular_plurals_spare_their_look_alikes() {
    check_plurals(
        "man = men; woman = women; swordsman = swordsmen; fisherman = fishermen; human = humans; shaman = shamans;
         talisman = talismans; German = Germans; Roman = Romans; goose = geese; mongoose = mongooses; mouse = mice;
         dormouse = dormice; louse = lice; blouse = blouses; house = houses; ox = oxen; fox = foxes; thief = thieves;
         chief = chiefs; roof = roofs; hoof = hooves; dwarf = dwarves; elf = elves; gulf = gulfs; staff = staves;
         cliff = cliffs; werewolf = werewolves; midwife = midwives; safe = safes; grandchild = grandchildren;
         person = people; tooth = teeth; booth = booths; foot = feet; die = dice; birdie = birdies; crisis = crises;
         iris = irises; fungus = fungi; walrus = walruses; codex = codices; criterion = criteria; omen = omens;
         specimen = specimens; cheese = cheeses; pumpkin = pumpkins; slice = slices; cyclops = cyclopes;
         seaman = seamen; highwayman = highwaymen; hangman = hangmen; dolmen = dolmens; abdomen = abdomens;
         titmouse = titmice; pumice = pumices; woodlouse = woodlice; muskox = muskoxen; sarcophagus = sarcophagi;
         denarius = denarii; automaton = automata; millennium = millennia; amphora = amphorae; genus = genera;
         yeoman = yeomen; cameraman = cameramen",
    );
}

#[test]
fn some_nouns_do_not_change() {
    check(
        "s",
        "sheep; reindeer; swordfish; moose; series; townsfolk; Japanese; wolves; boots; men; children; King's; ; ?;
         chamois; debris; faux pas; Cornish; cavalry; nephilim",
    );
}

#[test]
fn a_phrase_changes_its_head_noun() {
    check_plurals(
        "Sword of Doom = Swords of Doom; grey wolf of the north = grey wolves of the north;
         man-at-arms = men-at-arms; mother-in-law = mothers-in-law; passer-by = passers-by; passerby = passersby;
         grown-up = grown-ups; stand-in = stand-ins; lady in waiting = ladies in waiting;
         knight errant = knights errant; half-elf = half-elves; court-martial = courts-martial;
         attorney general = attorneys general; major general = major generals;
         old errant knight = old errant knights; jack-in-the-box = jack-in-the-boxes;
         man-of-war crew = man-of-war crews; good-for-nothing = good-for-nothings;
         out of work bard = out of work bards; built-in shelf = built-in shelves;
         will-o'-the-wisp = will-o'-the-wisps; king's man = king's men; knife (rusty) = knives (rusty);
         axe +1 = axes +1; old, grey wolf = old, grey wolves; \"wolf\" = \"wolves\";
         son-in-law of Ada = sons-in-law of Ada; sword forged in fire = swords forged in fire;
         chest full of gold = chests full of gold; forged coin = forged coins; man known as Ash = men known as Ash;
         dark steed of night = dark steeds of night; old full moon = old full moons;
         red shed of doom = red sheds of doom; road through the hills = roads through the hills; day off = days off;
         bride-to-be = brides-to-be; potion, minor = potions, minor; Duke von Ash = Dukes von Ash;
         old rusted in-law = old rusted in-laws; King Ned of Ash = King Neds of Ash; cup o' tea = cups o' tea",
    );
}

#[test]
fn plurals_keep_case_and_names() {
    check(
        "s",
        "Wolf = Wolves; WOLF = WOLVES; CITY = CITIES; OX = OXEN; Man = Men; ÉLF = ÉLFS; SWORD OF DOOM = SWORDS OF DOOM;
         NPC = NPCs; UFO = UFOs; CEO = CEOs; 1920 = 1920s; Mary = Marys; Harpy = Harpies; Jones = Joneses;
         Rudolf = Rudolfs; Henry VIII = Henry VIIIs; Silas = Silases; U.F.O. = U.F.O.s; plan B. = plan Bs.",
    );
}

#[test]
fn a_count_of_one_keeps_the_singular() {
    for (count, wanted) in [(1.0, "wolf"), (0.0, "wolves"), (1.5, "wolves"), (2.0, "wolves")] {
        let mut text = Text::default();
        let from = text.position();
        text.push_str("wolf");
        Modifier::S.apply(&mut text, from, Some(count), &mut String::new());
        assert_eq!(text.as_str(), wanted);
    }
}

#[test]
fn possessives() {
    check(
        "possessive",
        "Ada = Ada's; the wolves = the wolves'; men = men's; Silas = Silas'; princess = princess's; fox = fox's;
         ADA = ADA'S; WOLVES = WOLVES'; NPC = NPC's; it = its; she = her; they = their; Ada's; wolves';
         wolves’; him = his; them = their; me = my; us = our; his; her; its; She = She's; ",
    );
}

#[test]
fn case_follows_unicode() {
    check(
        "cap",
        "ada stone = Ada stone; \"halt,\" she said = \"Halt,\" she said; ('tis) = ('Tis); ¿qué? = ¿Qué?; élan = Élan;
         3rd son; ǆep = ǅep; Ǆep = ǅep; ﬁre = Fire; ßa = Ssa; ᾳ = ᾼ; ქალი; mcCoy = McCoy; ; …",
    );
    check(
        "title",
        "king's road = King's Road; king’s road = King’s Road; stone-vale = Stone-Vale; áine núrn = Áine Núrn;
         the \"red\" (old) king = The \"Red\" (Old) King; 21st NPC = 21st NPC; ǉubav ǌiva = ǈubav ǋiva;
         e\u{301}lan = E\u{301}lan",
    );
    check("upper", "ada = ADA; straße = STRASSE; ǅep = ǄEP");
    check("lower", "ADA = ada; ÉLAN = élan; ΟΔΥΣΣΕΥΣ Σ ΩΣ. = οδυσσευς σ ως.");
}

#[test]
fn numbers_are_read_from_their_digits() {
    check(
        "ordinal",
        "0 = 0th; 1 = 1st; 2 = 2nd; 3 = 3rd; 4 = 4th; 11 = 11th; 12 = 12th; 13 = 13th; 21 = 21st; 112 = 112th;
         1003 = 1003rd; -2 = -2nd; 1.5 = 1.5th; 1,001 = 1,001st; 1st; 5%; wolf; 1.; -; ",
    );
    check("roman", "1 = I; 4 = IV; 14 = XIV; 49 = XLIX; 1994 = MCMXCIV; 3999 = MMMCMXCIX; 0; -4; 4000; 1.5; wolf");
    check(
        "spell",
        "0 = zero; 13 = thirteen; 40 = forty; 42 = forty-two; 100 = one hundred; 101 = one hundred and one;
         1001 = one thousand and one; 2300 = two thousand three hundred; 1000000 = one million; -7 = minus seven;
         3.05 = three point zero five; 35% = thirty-five percent; 12 wolves; 100000000000000000000;
         12,005 = twelve thousand and five; 1,23; 1,2345; 100,000,000,000,000,000,000",
    );
    assert_eq!(
        modified(&i64::MIN.to_string(), "spell"),
        "minus nine quintillion two hundred and twenty-three quadrillion three hundred and seventy-two trillion \
         thirty-six billion eight hundred and fifty-four million seven hundred and seventy-five thousand \
         eight hundred and eight"
    );
    for order in ["ordinal|spell", "spell|ordinal"] {
        check(
            order,
            "0 = zeroth; 1 = first; 2 = second; 3 = third; 5 = fifth; 8 = eighth; 9 = ninth; 12 = twelfth;
             20 = twentieth; 21 = twenty-first; 100 = one hundredth; 104 = one hundred and fourth; stone",
        );
    }
}

#[test]
fn marks_stay_on_their_words() {
    check("a", "<elf> = an <elf>; <<old> elf> = an <<old> elf>; <>elf = an <>elf");
    check("the|cap", "<Crown> = The <Crown>");
    check("possessive", "<Ada> = <Ada>'s; <Ada><> = <Ada>'s<>");
    check("s", "<wolf> = <wolves>; <cat><> = <cats><>; <Sword> of <Doom> = <Swords> of <Doom>; <Ash>man = <Ash>men");
    check("upper", "<ﬁre> of <<ǰ>ı> = <FIRE> OF <<J\u{30c}>I>");
    check("cap", "\"<ﬁre>\" <x> = \"<Fire>\" <x>");
    check("ordinal|spell", "<21> = <twenty-first>; <>21 = <>twenty-first");
}

#[test]
fn each_modifier_is_found_by_its_name() {
    for &modifier in Modifier::ALL {
        assert_eq!(Modifier::from_name(modifier.name()), Some(modifier));
        assert_eq!(modifier.needs_number(), ["ordinal", "roman", "spell"].contains(&modifier.name()));
        assert_eq!(modifier.takes_count(), modifier.doc().contains("(n)"));
    }
    assert_eq!(Modifier::from_name("uper"), None);
}

#[test]
fn verbs_take_their_endings() {
    let verbs = "walk walked walking walks; hurry hurried hurrying hurries; play played playing plays; \
        die died dying dies; free freed freeing frees; dye dyed dyeing dyes; singe singed singeing singes; \
        argue argued arguing argues; fish fished fishing fishes; fix fixed fixing fixes; echo echoed echoing echoes; \
        rob robbed robbing robs; quiz quizzed quizzing quizzes; squat squatted squatting squats; \
        yap yapped yapping yaps; rain rained raining rains; bow bowed bowing bows; visit visited visiting visits; \
        admit admitted admitting admits; limit limited limiting limits; offer offered offering offers; \
        prefer preferred preferring prefers; travel travelled travelling travels; panic panicked panicking panics; \
        conquer conquered conquering conquers; reveal revealed revealing reveals; render rendered rendering renders; \
        be was being is; have had having has; behave behaved behaving behaves; do did doing does; go went going goes; \
        undergo underwent undergoing undergoes; forget forgot forgetting forgets; begin began beginning begins; \
        forsake forsook forsaking forsakes; become became becoming becomes; welcome welcomed welcoming welcomes; \
        overthrow overthrew overthrowing overthrows; forbid forbade forbidding forbids; fly flew flying flies; \
        Go Went Going Goes; RUN RAN RUNNING RUNS; Rob Robbed Robbing Robs; sauté sautéed sautéing sautés";
    for verb in verbs.split("; ") {
        let forms: Vec<_> = verb.split(' ').collect();
        assert_eq!(["past", "ing", "third"].map(|modifier| modified(forms[0], modifier)), forms[1..]);
    }
}

#[test]
fn irregular_verbs_have_their_own_past() {
    let verbs = "cut cut, deal dealt, dwell dwelt, build built, make made, hear heard, pay paid, lead led, flee fled, \
        keep kept, kneel knelt, shoot shot, lose lost, slay slew, swim swam, sit sat, win won, spin spun, dig dug, \
        foresee foresaw, lie lay, buy bought, sing sang, drink drank, hang hung, slink slunk, strike struck, \
        stick stuck, bind bound, swear swore, break broke, wake woke, partake partook, steal stole, foretell foretold, \
        arise arose, strive strove, ride rode, smite smote, shine shone, tread trod, forgive forgave, befall befell, \
        behold beheld, withstand withstood, leave left, choose chose, seek sought, think thought, bring brought, \
        fight fought, beseech besought, catch caught, teach taught, weave wove, freeze froze, hide hid, light lit, \
        delight delighted, eat ate, are were, can could, will would, shall should, may might, waylay waylaid";
    check("past", &verbs.replace(", ", ";").replace(' ', " = "));
}

#[test]
fn the_verb_of_a_phrase_is_its_first_word_that_is_no_adverb() {
    check("past", "give up = gave up; boldly go on = boldly went on; rally the host = rallied the host; ; 12; !");
    check("third", "double-cross <Odo> = double-crosses <Odo>; <die> alone = <dies> alone; never lie = never lies");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn marks_stay_whole_in_any_text(
        pieces in prop::collection::vec("[ '|(-]|[a-zA-Z]{1,3}|[0-9]|[ßİıǆΣéﬁ\u{301}]|man|of|staff|she|\\PC", 0..6),
        modifiers in prop::collection::vec(prop::sample::select(Modifier::ALL), 1..4),
    ) {
        let mut text = Text::default();
        let from = text.position();
        for piece in &pieces {
            let start = text.len() as u32;
            text.push_str(piece);
            text.mark(start, text.len() as u32, 1);
            text.mark(start, start, 0);
        }
        for modifier in modifiers {
            modifier.apply(&mut text, from, None, &mut String::new());
        }
        for mark in text.marks() {
            let words = text.as_str().get(mark.start as usize..mark.end as usize);
            prop_assert_eq!(words.map(str::is_empty), Some(mark.tag == 0), "{:?}", text);
        }
    }

    #[test]
    fn upper_and_lower_agree_with_the_standard_library(input in "[a-cA-C ΣΩσßİǅé'.\u{301}]{0,8}") {
        prop_assert_eq!(modified(&input, "upper"), input.to_uppercase());
        prop_assert_eq!(modified(&input, "lower"), input.to_lowercase());
    }
}
