//! `Words`: loading a game's pools, and single draws from them.

use std::cell::Cell;

use super::fold::FoldedSet;
use super::template::{self, ContextNames};
use super::{
    DrawError, Drawer, EntryDef, Fix, Grammar, GrammarError, GrammarErrorKind, HoleId, Limits, PoolDef, PoolId,
    PoolSpec, Rng, Step, WordsError,
};

thread_local! {
    /// Working space between draws, so that they take `&self` and still do not allocate. It is reset before each.
    static SPARE: Cell<Option<Box<Drawer>>> = const { Cell::new(None) };
}

/// A checked set of pools. It never changes, and threads may share it.
///
/// The [module's page](super) has an example and the syntax of entries.
#[derive(Clone, Debug)]
pub struct Words {
    pub(super) grammar: Grammar,
    pub(super) limits: Limits,
    context: ContextNames,
}

impl Words {
    /// Checks the pools. `avoid` lists whole results that no draw or cast gives, from any pool, ignoring case.
    ///
    /// # Errors
    ///
    /// The first entry that cannot be read, or else the first other fault in the order of the pools.
    ///
    /// ```
    /// use moirai::words::{PoolSpec, Words};
    ///
    /// let pools = [PoolSpec::new("tale", ["once, {more}"]), PoolSpec::new("more", ["the end", "and {tale}"])];
    /// let error = Words::new(&pools, [""; 0]).unwrap_err();
    /// assert_eq!(error.to_string(), "a pool may not draw itself: tale -> more -> tale");
    /// ```
    pub fn new(pools: &[PoolSpec], avoid: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Words, WordsError> {
        let mut context = ContextNames::default();
        let definitions = pools.iter().map(|pool| define(pool, &mut context)).collect::<Result<Vec<_>, _>>()?;
        let (mut grammar, errors) = Grammar::build(&definitions);
        if let Some(error) = errors.into_iter().next() {
            return Err(explain(error, pools));
        }
        grammar.never = FoldedSet::new(avoid);
        Ok(Words { grammar, limits: Limits::default(), context })
    }

    /// Sets the bounds on each draw, and on each member of a cast.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Words {
        Words { limits, ..self }
    }

    /// An upper bound on the number of a pool's results under one seed, or `u64::MAX` if that is more.
    ///
    /// Entries are summed and slots multiplied. A recall, a context slot and a `once` slot count as 1, and a `sticky`
    /// slot as its pool's roomiest entry. Duplicates, and avoid lists on templates, make the real number smaller.
    ///
    /// # Errors
    ///
    /// [`WordsError::NoSuchPool`].
    pub fn capacity(&self, pool: &str) -> Result<u64, WordsError> {
        Ok(self.grammar.capacity(self.find(pool)?))
    }

    /// Draws from a pool. The same seed and `request` always give the same text.
    ///
    /// # Errors
    ///
    /// The pool does not exist, avoid lists leave it nothing, or the draw comes to a context slot or a limit.
    pub fn generate(&self, pool: &str, rng: &Rng, request: u64) -> Result<String, WordsError> {
        self.generate_with(pool, rng, request, &[])
    }

    /// Draws from a pool, with a name and a value for each context slot.
    ///
    /// # Errors
    ///
    /// As for [`generate`](Words::generate).
    ///
    /// ```
    /// use moirai::words::{PoolSpec, Rng, Words};
    ///
    /// let words = Words::new(&[PoolSpec::new("loot", ["{$n|spell|cap} {$item|s($n)}"])], [""; 0])?;
    /// let loot = words.generate_with("loot", &Rng::new(1), 0, &[("n", "3"), ("item", "knife")])?;
    /// assert_eq!(loot, "Three knives");
    /// # Ok::<(), moirai::words::WordsError>(())
    /// ```
    pub fn generate_with(
        &self,
        pool: &str,
        rng: &Rng,
        request: u64,
        context: &[(&str, &str)],
    ) -> Result<String, WordsError> {
        self.draw(pool, rng, request, context, str::to_owned)
    }

    /// Appends what [`generate_with`](Words::generate_with) gives to `out`. Once `out` and the thread's working
    /// space have grown to fit, this allocates nothing.
    ///
    /// # Errors
    ///
    /// As for [`generate`](Words::generate). `out` is then left as it was.
    ///
    /// ```
    /// use moirai::words::{PoolSpec, Rng, Words};
    ///
    /// let words = Words::new(&[PoolSpec::new("bark", ["Halt!", "Who goes there?"])], [""; 0])?;
    /// let (rng, mut line) = (Rng::new(1), String::new());
    /// for frame in 0..60 {
    ///     line.clear();
    ///     words.generate_into("bark", &rng, frame, &[], &mut line)?;
    ///     assert_eq!(line, words.generate("bark", &rng, frame)?);
    /// }
    /// # Ok::<(), moirai::words::WordsError>(())
    /// ```
    pub fn generate_into(
        &self,
        pool: &str,
        rng: &Rng,
        request: u64,
        context: &[(&str, &str)],
        out: &mut String,
    ) -> Result<(), WordsError> {
        self.draw(pool, rng, request, context, |text| out.push_str(text))
    }

    #[inline]
    fn draw<T>(
        &self,
        pool: &str,
        rng: &Rng,
        request: u64,
        context: &[(&str, &str)],
        read: impl FnOnce(&str) -> T,
    ) -> Result<T, WordsError> {
        let (grammar, pool) = (&self.grammar, self.find(pool)?);
        let key = grammar.request_key(pool, rng, request);
        // A thread that is ending has no spare, and makes do without.
        let spare = SPARE.try_with(Cell::take).ok().flatten();
        let mut drawer = spare.unwrap_or_else(|| Box::new(Drawer::new(*rng, self.limits)));
        drawer.reset(*rng, self.limits);
        // After an error the drawer is dropped, with whatever a runaway draw made it hold.
        let result = if grammar.pool(pool).simple && grammar.never.is_empty() {
            let text = drawer.draw_simple(grammar, pool, key);
            read(text.map_err(|limit| self.explain(DrawError::Limit { pool, limit }))?)
        } else {
            drawer.begin(grammar, pool, key, Fix::Fresh);
            self.run(&mut drawer, context)?;
            let result = read(drawer.result());
            drawer.finish();
            result
        };
        let _ = SPARE.try_with(|spare| spare.set(Some(drawer)));
        Ok(result)
    }

    /// Takes a draw that has begun to its end, answering from `context`.
    pub(super) fn run(&self, drawer: &mut Drawer, context: &[(&str, &str)]) -> Result<(), WordsError> {
        let look_up = |hole: HoleId| {
            let name = &self.context[hole.0 as usize];
            let found = context.iter().find(|(given, _)| given == name);
            found.copied().ok_or_else(|| WordsError::MissingContext { name: name.clone() })
        };
        loop {
            match drawer.resume(&self.grammar).map_err(|error| self.explain(error))? {
                Step::Done => return Ok(()),
                Step::Text(hole) => drawer.supply_str(look_up(hole)?.1),
                Step::Count(hole) => {
                    let (name, value) = look_up(hole)?;
                    let not_a_count = |_| WordsError::NotACount { name: name.into(), value: value.into() };
                    drawer.supply_count(value.trim().parse().map_err(not_a_count)?);
                }
                Step::Guard(_) | Step::Arguments(_) | Step::Rewrite(_) => unreachable!("a PoolSpec has none of these"),
            }
        }
    }

    #[inline]
    pub(super) fn find(&self, name: &str) -> Result<PoolId, WordsError> {
        self.grammar.find(name).ok_or_else(|| WordsError::NoSuchPool { name: name.into() })
    }

    #[cold]
    fn explain(&self, error: DrawError) -> WordsError {
        let name = |pool| self.grammar.name(pool).into();
        match error {
            DrawError::Exhausted { pool, capacity } => WordsError::Exhausted { pool: name(pool), capacity },
            DrawError::Limit { pool, limit } => WordsError::Limit { pool: name(pool), limit },
        }
    }
}

pub(super) fn define(pool: &PoolSpec, context: &mut ContextNames) -> Result<PoolDef, WordsError> {
    let mut entries = Vec::with_capacity(pool.entries.len());
    for (entry, weight) in &pool.entries {
        let pieces = template::parse(&pool.name, entry, context)?.into_iter().map(|(piece, _)| piece).collect();
        entries.push(EntryDef { weight: u64::from(*weight), pieces, ..EntryDef::default() });
    }
    Ok(PoolDef { name: pool.name.clone(), avoid: pool.avoid.clone(), entries, ..PoolDef::default() })
}

fn explain(GrammarError { place, kind }: GrammarError, pools: &[PoolSpec]) -> WordsError {
    let spec = |pool: PoolId| &pools[pool.0 as usize];
    let name = |pool| spec(pool).name.clone();
    let pool = name(place.pool);
    let entry = place.entry.map(|entry| spec(place.pool).entries[entry].0.clone()).unwrap_or_default();
    let misplaced = |reason| {
        let pieces = template::parse(&pool, &entry, &mut ContextNames::default()).unwrap_or_default();
        let slot = place.piece.map(|piece| pieces[piece].1.into()).unwrap_or_default();
        WordsError::Misplaced { pool: pool.clone(), entry: entry.clone(), slot, reason }
    };
    match kind {
        GrammarErrorKind::DuplicatePool { .. } => WordsError::DuplicatePool { pool },
        GrammarErrorKind::EmptyPool => WordsError::EmptyPool { pool },
        GrammarErrorKind::NothingLeft => WordsError::NothingLeft { pool },
        GrammarErrorKind::UnknownPool { name } => WordsError::UnknownPool { pool, entry, slot: name },
        GrammarErrorKind::OnceAndSticky => misplaced("`once` and `sticky` may not stand together"),
        GrammarErrorKind::OnceReaches(_) => misplaced("`once` may not reach a context slot, whose text can change"),
        GrammarErrorKind::MissingForm { binding, form, pool, entry } => {
            let entry = spec(pool).entries[entry].0.clone();
            WordsError::MissingForm { pool: name(pool), entry, binding, form: name(form) }
        }
        GrammarErrorKind::Recursion { cycle } => WordsError::Recursion { cycle: cycle.into_iter().map(name).collect() },
        GrammarErrorKind::WeightOverflow
        | GrammarErrorKind::UnknownBinding { .. }
        | GrammarErrorKind::UnknownComponent { .. }
        | GrammarErrorKind::StickyReaches(_)
        | GrammarErrorKind::DistinctReaches(_)
        | GrammarErrorKind::NeverEnds
        | GrammarErrorKind::FixedInCycle
        | GrammarErrorKind::BadExample
        | GrammarErrorKind::NothingToInvent => {
            unreachable!("a PoolSpec has 32-bit weights, no guards or kinds of pool, and recalls only what is bound")
        }
    }
}
