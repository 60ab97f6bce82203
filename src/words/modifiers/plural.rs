//! `s` and `possessive`.

use std::ops::Range;

use super::letters::{is_accent, is_in_capitals, is_initialism};
use super::lexicon::lexicon;
use crate::words::text::Tail;

lexicon! {
    /// How many letters a noun loses and what it gains, by its ending. Any other noun gains "s".
    static ENDINGS: End -> (usize, &str) = [
        ((0, "es"), "ss us is as os x z sh ch ooch |arch |larch |march countermarch |parch starch search"),
        ((0, "es"), "|lens |summons |james |charles |jones |hermes |hades |moses |miles |giles |agnes |ares |mars \
                     |yes"),
        ((0, "es"), "buffalo cargo desperado dingo domino echo embargo |go grotto hero mango mosquito motto |no \
                     potato tomato tornado torpedo veto volcano"),
        ((0, "zes"), "quiz |fez whiz"),
        // A "ch" that is said as k.
        ((0, "s"), "arch och stomach eunuch tech |mech czech tych |bach sassenach cromlech |psych stich sumach munich"),
        ((1, "ies"), "by cy dy fy gy hy ky ly my ny py ry sy ty vy wy xy zy quy"),
        ((0, "s"), "standby flyby layby |by |why"),
        // Names keep their spelling.
        ((0, "s"), "|amy |anthony |barry |betty |billy |bobby |cecily |dorothy |emily |germany |gregory |harry \
                    |henry |italy |jerry |july |kennedy |kelly |larry |lucy |mary |murphy |nancy |percy |sicily \
                    |terry |timothy |toby |tony |wendy"),
        ((1, "ves"), "calf dwarf elf half hoof leaf loaf scarf sheaf thief wharf wolf"),
        ((2, "ves"), "knife life wife staff"),
        ((0, "s"), "guelf lowlife distaff flagstaff falstaff"),
        ((2, "en"), "man"),
        ((0, "s"), "uman shaman talisman |german |roman |norman ottoman caiman cayman dolman doberman brahman ataman \
                    hetman desman |leman |oman |herman |sherman |pullman |walkman |newman dragoman turkoman \
                    alabaman oklahoman ahriman |firman"),
        ((0, "s"), "|omen abdomen nomen umen |amen |ramen stamen cyclamen regimen specimen dolmen |hymen |semen \
                    |carmen |yemen"),
        ((0, "en"), "|ox muskox"),
        ((0, "ren"), "child"),
        ((4, "ople"), "person"),
        ((4, "ice"), "mouse |louse woodlouse booklouse"),
        ((4, "eese"), "goose"),
        ((4, "eeth"), "tooth"),
        ((3, "eet"), "foot"),
        ((0, "s"), "pumice |amice mongoose bigfoot sabretooth sabertooth"),
        ((1, "ce"), "|die"),
        ((2, "sby"), "passerby"),
        // Latin, Greek, French and Hebrew.
        ((2, "i"), "alumnus bacillus cactus colossus cubus denarius fungus gladius homunculus |locus |magus archmagus \
                    nucleus papyrus phagus radius stimulus terminus tumulus"),
        ((2, "era"), "|genus"),
        ((2, "ora"), "|corpus"),
        ((2, "a"), "addendum bacterium curriculum |datum erratum memorandum millennium |ovum simulacrum spectrum \
                    stratum quantum automaton criterion ganglion phenomenon"),
        ((0, "e"), "|alga alumna amphora |larva nebula |pupa vertebra"),
        ((2, "es"), "sis |axis testis"),
        ((2, "ices"), "codex cortex |index vertex vortex appendix helix trix"),
        ((1, "es"), "cyclops"),
        ((0, "x"), "chateau château tableau"),
        ((0, "im"), "cherub seraph"),
        // The same in the plural.
        ((0, ""), "aircraft bison |carp cattle chassis |cod deer |elk fish folk grouse hovercraft |kin moose offspring \
                   ronin salmon samurai sheep spacecraft swine trout |dead undead watercraft \
                   ois |debris |pas précis |precis rendezvous \
                   nese lese mese guese maltese |swiss |english |french |irish |dutch |welsh |british |cornish |danish \
                   |finnish |flemish |scottish |spanish |swedish |turkish |sioux \
                   advice artillery cavalry clergy equipment furniture gentry infantry information jewellery jewelry \
                   livestock luggage peasantry |police poultry vermin weaponry"),
        // Plural already.
        ((0, ""), "s men women children |dice feet geese |lice woodlice booklice mice |oxen muskoxen people teeth \
                   alumni bacilli cacti colossi cubi denarii fungi gladii homunculi |loci |magi archmagi nuclei \
                   papyri phagi radii stimuli termini tumuli |genera |corpora addenda bacteria curricula |data \
                   errata memoranda millennia |ova simulacra spectra strata quanta automata criteria ganglia \
                   phenomena |algae alumnae amphorae |larvae nebulae |pupae vertebrae cherubim seraphim nephilim \
                   eaux passersby eaus bayous caribous |emus |gnus gurus haikus |menus tutus alibis bikinis |kiwis \
                   rabbis safaris |saris |skis |taxis tipis tsunamis yetis yogis"),
    ];
}

lexicon! {
    /// The common nouns that end in "as" or "os" and are not plurals, as llamas and pianos are.
    static SINGULARS: End -> () = [(
        (),
        "alias atlas bias canvas fracas |gas biogas teargas pancreas sassafras |xmas christmas \
         asbestos chaos cosmos ethos mythos omphalos ouroboros pathos rhinoceros thermos",
    )];
}

/// How a word in a phrase shows that the noun to change stands before it.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// Joins a noun to what follows, with spaces or hyphens: man-at-arms.
    Joins,
    /// Does so only with spaces: gifts for kings, but good-for-nothings.
    Spaced,
    /// An adjective that follows its noun: knights errant.
    Follows,
    /// A participle or an adjective that does so if a link comes next: chests full of gold.
    Leads,
}

lexicon! {
    static LINKS: Whole -> Link = [
        (Link::Joins, "of in at de du"),
        (Link::Spaced, "about above across after against along amid among around as atop before behind below beneath \
                        beside between beyond by called for from into named near on onto over that the through to \
                        toward towards under upon von which who whose with within without"),
        (Link::Follows, "apparent designate elect emeritus errant incarnate laureate martial presumptive"),
        (Link::Leads, "belonging born borne bound brought built caught chosen drawn fallen forgotten found full given \
                       grown held hewn hidden kept known laden leading lost made risen sent sewn slain stolen sworn \
                       taken torn worn worthy woven written wrought"),
    ];
}

lexicon! {
    /// Whether a word that ends so is a participle: forged, but steed.
    static PARTICIPLES: End -> bool = [
        (true, "ed"),
        (false, "eed |bed seabed deathbed riverbed flowerbed |red dred fred hatred |shed bloodshed watershed woodshed \
                 |sled bobsled biped quadruped"),
    ];
}

lexicon! {
    /// Nouns, and plurals less their s, with the word that each may stand before. After any other word, that one is
    /// the noun: major generals.
    static FOLLOWED: Whole -> &str = [
        ("general", "attorney auditor consul governor inspector postmaster secretary secretarie solicitor surgeon"),
        ("regent", "prince princess princesse queen"),
        ("public", "notary notarie"),
        ("templar", "knight"),
        ("by", "passer"),
        ("off", "day night"),
        ("on", "hanger looker"),
        ("up", "runner"),
    ];
}

lexicon! {
    /// Words that cannot be the noun, though a link follows them: the in crowd, an out of work bard.
    static NOT_NOUNS: Whole -> () = [((), "a an the out up down next stay")];
}

lexicon! {
    static PRONOUNS: Whole -> (usize, &str) = [
        ((0, ""), "my your his her its our their whose"),
        ((0, "s"), "it"),
        ((1, "y"), "me"),
        ((1, "is"), "he"),
        ((1, "s"), "him"),
        ((1, "ir"), "they them"),
        ((0, "r"), "you"),
        ((0, "se"), "who"),
        ((3, "her"), "she"),
        ((2, "our"), "we us"),
    ];
}

pub(super) fn plural(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_str();
    let Range { start, end } = head_noun(text);
    let noun = &text[start..end];
    if noun.is_empty() || is_possessive(&text[..end]) {
        return;
    }
    let in_capitals = is_in_capitals(noun);
    if noun.len() == 1 || (in_capitals && is_initialism(noun)) {
        // The last stop of U.F.O. is part of the word.
        let end = end + usize::from(text[..start].ends_with('.') && text[end..].starts_with('.'));
        return tail.replace(end..end, "s");
    }
    // With a capital it is more likely a name, such as Silas.
    let is_common = noun.starts_with(char::is_lowercase);
    if is_common && (noun.ends_with("as") || noun.ends_with("os")) && SINGULARS.get(noun).is_none() {
        return;
    }
    let (lost, gained) = ENDINGS.get(noun).unwrap_or((0, "s"));
    scratch.push_str(gained);
    if in_capitals {
        scratch.make_ascii_uppercase();
    }
    tail.replace(end - lost..end, scratch);
}

/// The word that takes the plural: the last, or the one before the first link or aside.
fn head_noun(text: &str) -> Range<usize> {
    if text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return 0..text.len();
    }
    let mut words = words(text).peekable();
    let Some(mut head) = words.next() else { return 0..0 };
    // The noun of a hyphenated compound, which counts only if no other word follows: a man-of-war, a man-of-war crew.
    let mut compound = None;
    while let Some(next) = words.next() {
        let (noun, gap, word) = (&text[head.clone()], &text[head.end..next.start], &text[next.clone()]);
        let after = words.peek().map(|after| (&text[next.end..after.start], &text[after.clone()]));
        let hyphenated = gap == "-";
        // One word after a comma is an aside, as in "potion, minor". More are a list: an old, grey wolf.
        let is_aside = gap.contains(['(', '[', ':', '+', '—']) || (gap == ", " && after.is_none());
        let ends_phrase = after.is_none_or(|(_, word)| LINKS.get(word).is_some());
        let link = LINKS.get(word).or_else(|| PARTICIPLES.get(word)?.then_some(Link::Leads));
        let is_link = match (link, after) {
            _ if NOT_NOUNS.get(noun).is_some() => false,
            (Some(Link::Follows), _) => ends_phrase,
            (Some(Link::Leads), _) => !hyphenated && is_led(word, &text[next.end..]),
            (None, Some(("' " | "’ ", _))) if word.eq_ignore_ascii_case("o") => true,
            (Some(Link::Spaced), Some(("-", "be"))) => hyphenated,
            (Some(Link::Joins), Some(("-", following))) => hyphenated && !following.eq_ignore_ascii_case("the"),
            (Some(_), Some((gap, _))) if !hyphenated && gap != "-" => true,
            _ => ends_phrase && follower(noun).is_some_and(|follower| follower.eq_ignore_ascii_case(word)),
        };
        if is_aside || (is_link && !hyphenated) {
            break;
        } else if is_link {
            compound.get_or_insert(head);
        } else if gap.contains(char::is_whitespace) {
            compound = None;
        }
        head = next;
    }
    compound.unwrap_or(head)
}

/// The word that a noun, in the singular or the plural, may stand before.
fn follower(noun: &str) -> Option<&'static str> {
    FOLLOWED.get(noun).or_else(|| FOLLOWED.get(noun.strip_suffix(['s', 'S'])?))
}

/// Whether `rest`, which follows a participle, starts with a link that the participle leads to.
fn is_led(participle: &str, rest: &str) -> bool {
    let Some((link, _)) = rest.strip_prefix(' ').and_then(|rest| rest.split_once(' ')) else { return false };
    // A name can look like a participle: King Ned of the Marsh.
    let is_name =
        link.eq_ignore_ascii_case("of") && participle.ends_with("ed") && participle.starts_with(char::is_uppercase);
    matches!(LINKS.get(link), Some(Link::Joins | Link::Spaced)) && !link.eq_ignore_ascii_case("the") && !is_name
}

/// Each run of letters, digits and accents.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_word = |c: char| c.is_alphanumeric() || is_accent(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(in_word)?;
        end = text[start..].find(|c| !in_word(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

fn is_possessive(text: &str) -> bool {
    text.strip_suffix(['s', 'S']).is_some_and(|rest| rest.ends_with(['\'', '’']))
}

/// A final s takes the apostrophe alone, as plurals do, unless it is doubled, which no plural's is: the princess's.
pub(super) fn possessive(tail: &mut Tail) {
    let text = tail.as_str().trim_end();
    let end = text.len();
    let is_plural_possessive =
        text.strip_suffix(['\'', '’']).is_some_and(|rest| rest.ends_with(['s', 'S'])) && !text.starts_with(['\'', '‘']);
    if text.is_empty() || is_possessive(text) || is_plural_possessive {
        return;
    }
    // With a capital it may be a name.
    if let Some((lost, gained)) = PRONOUNS.get(text).filter(|_| text.bytes().all(|byte| byte.is_ascii_lowercase())) {
        return tail.replace(end - lost..end, gained);
    }
    let word = text.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(text);
    let in_capitals = is_in_capitals(word);
    let ending = match word.as_bytes() {
        _ if in_capitals && is_initialism(word) => "'s",
        [.., before, b's' | b'S'] if !before.eq_ignore_ascii_case(&b's') => "'",
        _ if in_capitals => "'S",
        _ => "'s",
    };
    tail.insert(end, ending);
}
