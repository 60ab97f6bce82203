//! Casts: several draws with no repeats.

use serde::{Deserialize, Serialize};

use super::{Drawer, PoolId, Rng, Words, WordsError};

const REDRAW: u64 = Rng::label("|redraw a member");
const RESHUFFLE: u64 = Rng::label("|reshuffle");

/// Room is made at once for a cast up to this size. A larger one grows as it is drawn.
const RESERVED_MEMBERS: usize = 1 << 16;
/// How many members a reshuffle lets go at most.
const RESHUFFLED_MEMBERS: u64 = 4;
/// A reshuffle takes time by the size of the cast. So the number in a row that may bring no gain is this over that
/// size, held between the two bounds below.
const RESHUFFLE_WORK: usize = 1_000_000;
const MIN_RESHUFFLES: usize = 16;
const MAX_RESHUFFLES: usize = 2_000;

/// Distinct results of a pool, as plain data that a game can save and later [`redraw`](Words::redraw).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cast {
    /// The pool that the members are drawn from.
    pub pool: String,
    /// The pools whose results may not come twice in the cast.
    pub distinct: Vec<String>,
    /// The members, in the order drawn.
    pub members: Vec<Member>,
}

/// One result in a [`Cast`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// The whole text.
    pub text: String,
    /// What the listed pools gave to it, in the order drawn.
    pub components: Vec<Component>,
}

/// What a listed pool gave to a [`Member`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Component {
    /// The pool's name.
    pub pool: String,
    /// The text as the pool gave it, before the slot's modifiers.
    pub text: String,
}

impl Cast {
    /// The text of each member.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.members.iter().map(|member| member.text.as_str())
    }
}

impl Words {
    /// Draws `n` results that differ, ignoring case. Luck never fails it, even if `n` is all that the pool has.
    ///
    /// Member `i` is what [`generate`](Words::generate) gives for request `i`, unless that is taken. So a larger cast
    /// starts with the smaller one.
    ///
    /// # Errors
    ///
    /// [`WordsError::NotEnoughDistinct`] if the pool has fewer than `n` results, and those of `generate`.
    ///
    /// ```
    /// use moirai::words::{PoolSpec, Rng, Words};
    ///
    /// let words = Words::new(&[PoolSpec::weighted("coin", [("heads", 1_000_000), ("edge", 1)])], [""; 0])?;
    /// assert_eq!(words.cast("coin", &Rng::new(1), 2)?, ["heads", "edge"]);
    /// assert!(words.cast("coin", &Rng::new(1), 3).is_err());
    /// # Ok::<(), moirai::words::WordsError>(())
    /// ```
    pub fn cast(&self, pool: &str, rng: &Rng, n: usize) -> Result<Vec<String>, WordsError> {
        let mut casting = Casting::new(self, pool, [""; 0], rng)?;
        casting.prepare(n)?;
        let mut texts = Vec::with_capacity(n.min(RESERVED_MEMBERS));
        casting.fill(&mut texts, n, rng, |casting| casting.drawer.result().into())?;
        casting.require(n, texts.len())?;
        Ok(texts)
    }

    /// Draws a [`cast`](Words::cast) in which no result of a pool in `distinct` comes twice either. What a `once`
    /// slot gives is exempt.
    ///
    /// If the members so far leave no room for another, some are let go and drawn again. That search is bounded, so
    /// it can miss a cast that only very few arrangements allow.
    ///
    /// # Errors
    ///
    /// As for `cast`, and [`WordsError::NotEnoughDistinct`] if `n` is more than a listed pool's capacity.
    ///
    /// ```
    /// use moirai::words::{PoolSpec, Rng, Words};
    ///
    /// let pools = [
    ///     PoolSpec::new("given", ["Ines", "Odo"]),
    ///     PoolSpec::new("family", ["Reed", "Thorn"]),
    ///     PoolSpec::new("person", ["{given} {family}"]).avoiding(["Odo Reed"]),
    /// ];
    /// let crew = Words::new(&pools, [""; 0])?.cast_distinct("person", &Rng::new(1), 2, &["given", "family"])?;
    /// let mut names: Vec<_> = crew.texts().collect();
    /// names.sort();
    /// assert_eq!(names, ["Ines Reed", "Odo Thorn"]);
    /// # Ok::<(), moirai::words::WordsError>(())
    /// ```
    pub fn cast_distinct(&self, pool: &str, rng: &Rng, n: usize, distinct: &[&str]) -> Result<Cast, WordsError> {
        let mut casting = Casting::new(self, pool, distinct, rng)?;
        casting.prepare(n)?;
        let mut members = Vec::with_capacity(n.min(RESERVED_MEMBERS));
        casting.fill(&mut members, n, rng, Casting::member)?;
        if !casting.components.is_empty() {
            casting.reshuffle(&mut members, n)?;
        }
        casting.require(n, members.len())?;
        Ok(Cast { pool: pool.into(), distinct: distinct.iter().map(|&name| name.into()).collect(), members })
    }

    /// Replaces a member, and gives its new text. That differs from every member, the old one included, and shares
    /// no listed component with the others. It depends on the seed, the cast and `counter` alone.
    ///
    /// # Errors
    ///
    /// [`WordsError::NoSuchMember`], [`WordsError::Exhausted`] if there is no such text, and those of
    /// [`generate`](Words::generate). The cast is then left as it was.
    ///
    /// ```
    /// use moirai::words::{Cast, PoolSpec, Rng, Words};
    ///
    /// let words = Words::new(&[PoolSpec::new("ship", ["Gull", "Tern", "Skua"])], [""; 0])?;
    /// let rng = Rng::new(1);
    /// let saved = serde_json::to_string(&words.cast_distinct("ship", &rng, 2, &[])?)?;
    ///
    /// let mut fleet: Cast = serde_json::from_str(&saved)?;
    /// let launched = words.redraw(&mut fleet, &rng, 0, 1)?;
    /// assert!(!saved.contains(&launched));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn redraw(&self, cast: &mut Cast, rng: &Rng, index: usize, counter: u64) -> Result<String, WordsError> {
        let old = cast.members.get(index).ok_or(WordsError::NoSuchMember { index, members: cast.members.len() })?;
        let mut casting = Casting::new(self, &cast.pool, &cast.distinct, rng)?;
        casting.start_over(cast.members[..index].iter().chain(&cast.members[index + 1..]));
        casting.drawer.exclude(casting.pool, &old.text);
        cast.members[index] = casting.draw(&rng.fork(REDRAW), counter, Casting::member)?;
        Ok(cast.members[index].text.clone())
    }
}

/// A cast being drawn.
struct Casting<'w> {
    words: &'w Words,
    pool: PoolId,
    components: Vec<PoolId>,
    seed: Rng,
    drawer: Drawer,
}

impl<'w> Casting<'w> {
    fn new(
        words: &'w Words,
        pool: &str,
        distinct: impl IntoIterator<Item = impl AsRef<str>>,
        seed: &Rng,
    ) -> Result<Self, WordsError> {
        let pool = words.find(pool)?;
        let components = distinct.into_iter().map(|name| words.find(name.as_ref())).collect::<Result<_, _>>()?;
        Ok(Casting { words, pool, components, seed: *seed, drawer: Drawer::new(*seed, words.limits) })
    }

    /// Refuses a cast that capacities rule out, and makes room for any other.
    fn prepare(&mut self, wanted: usize) -> Result<(), WordsError> {
        let grammar = &self.words.grammar;
        let mut pools = std::iter::once(&self.pool).chain(&self.components);
        if let Some(&pool) = pools.find(|&&pool| grammar.capacity(pool) < wanted as u64) {
            let got = grammar.capacity(pool) as usize;
            return Err(WordsError::NotEnoughDistinct { pool: grammar.name(pool).into(), wanted, got });
        }
        self.drawer.reserve(wanted.min(RESERVED_MEMBERS));
        Ok(())
    }

    fn require(&self, wanted: usize, got: usize) -> Result<(), WordsError> {
        if got == wanted {
            return Ok(());
        }
        Err(WordsError::NotEnoughDistinct { pool: self.words.grammar.name(self.pool).into(), wanted, got })
    }

    fn draw<T>(&mut self, rng: &Rng, request: u64, read: impl Fn(&Self) -> T) -> Result<T, WordsError> {
        let grammar = &self.words.grammar;
        self.drawer.set_steps(self.words.limits.steps);
        self.drawer.begin_member(grammar, self.pool, grammar.request_key(self.pool, rng, request), &self.components);
        self.words.run(&mut self.drawer, &[]).inspect_err(|_| self.drawer.abort())?;
        let member = read(self);
        self.drawer.finish();
        Ok(member)
    }

    /// Adds members until there are as many as wanted, or nothing is left.
    fn fill<T>(
        &mut self,
        members: &mut Vec<T>,
        wanted: usize,
        rng: &Rng,
        read: fn(&Self) -> T,
    ) -> Result<(), WordsError> {
        while members.len() < wanted {
            match self.draw(rng, members.len() as u64, read) {
                Err(WordsError::Exhausted { .. }) => break,
                member => members.push(member?),
            }
        }
        Ok(())
    }

    fn member(&self) -> Member {
        let component =
            |(pool, text): (_, &str)| Component { pool: self.words.grammar.name(pool).into(), text: text.into() };
        Member {
            text: self.drawer.result().into(),
            components: self.drawer.member_components().map(component).collect(),
        }
    }

    /// Makes these the only members so far.
    fn start_over<'m>(&mut self, members: impl IntoIterator<Item = &'m Member>) {
        self.drawer.reset(self.seed, self.words.limits);
        for member in members {
            self.drawer.exclude(self.pool, &member.text);
            for component in &member.components {
                // A saved cast may name a pool that has since gone, and so can give nothing twice.
                if let Some(pool) = self.words.grammar.find(&component.pool) {
                    self.drawer.exclude(pool, &component.text);
                }
            }
        }
    }

    /// Gets past a dead end that earlier members led to, such as a last first name and a last family name that are
    /// avoided together: lets a few members go, draws again, and keeps the outcome unless it is smaller.
    fn reshuffle(&mut self, members: &mut Vec<Member>, wanted: usize) -> Result<(), WordsError> {
        let patience = (RESHUFFLE_WORK / members.len().max(1)).clamp(MIN_RESHUFFLES, MAX_RESHUFFLES);
        let mut luck = self.seed.fork(RESHUFFLE);
        let mut fruitless = 0;
        while (1..wanted).contains(&members.len()) && fruitless < patience {
            let before = members.len();
            let count = before.min(1 + luck.below(RESHUFFLED_MEMBERS) as usize);
            let gone: Vec<_> = (0..count).map(|_| members.remove(luck.below(members.len() as u64) as usize)).collect();
            self.start_over(&*members);
            self.fill(members, wanted, &luck.fork(RESHUFFLE), Casting::member)?;
            fruitless = if members.len() > before { 0 } else { fruitless + 1 };
            if members.len() < before {
                members.truncate(before - count);
                members.extend(gone);
            }
        }
        Ok(())
    }
}
