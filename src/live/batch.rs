//! Records gathered during a run, to be read after it.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::Diagnostic;
use crate::history::{Record, Value};
use crate::lines::{one_line, suspects};
use crate::program::{RuleId, Type};
use crate::run::Host;
use crate::source::Source;
use crate::story::Story;
use crate::words::Text;
use crate::world::prose::{Amends, Page, Tag};
use crate::world::texts::{TextId, Texts};

/// A switch by which any thread cancels the runs of a [`Batch`]. A clone is the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Lets runs go on again, as that of a world whose slice it has ended.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Ends the run within a few thousand steps. It stays set until it is reset.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A host that hears nothing, and obeys the switch.
impl Host for Cancel {
    fn poll(&mut self, _years_done: u64) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A [`Host`] that keeps the records that it hears, with their links, until it is cleared. It reuses its memory.
///
/// It serves the worlds of one story, and stops a run whose unread records pass that story's limit on memory.
///
/// ```
/// use moirai::{Batch, LoadOptions, Source, Story, World, WorldOptions};
///
/// let text = "entity Town {}\n@frequency(1, EveryXYear, 1)\nevent found {\ncreate Town $t\nrecord('{$t} rises')\n}";
/// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
/// let (mut world, mut batch) = (World::new(&story, 42, WorldOptions::default()), Batch::new(&story));
/// world.run(1, &mut batch)?;
/// let record = batch.records().next().unwrap();
/// let link = record.links().next().unwrap();
/// assert_eq!((&record.text()[link.range], link.type_name, link.id), ("Town 1", "Town", 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch {
    story: Story,
    items: Vec<Item>,
    page: Sheet,
    dates: Dates,
    /// The arguments of all the records, and the strings among them.
    given: (Vec<u64>, Texts),
    logs: Vec<String>,
    warnings: Vec<Diagnostic>,
    log_bytes: usize,
    cancel: Cancel,
}

struct Item {
    id: u64,
    year: i64,
    weight: f64,
    text: Range<usize>,
    links: Range<usize>,
    given: Range<usize>,
    rule: RuleId,
    template: u32,
    /// Its place among the dates, from 1, or 0 if it has only its year.
    date: u32,
    secret_firing: bool,
    amended_secrecy: Option<bool>,
    prints_secret: bool,
}

/// What `@date` has printed, each followed by a NUL.
#[derive(Default)]
struct Dates {
    text: String,
    /// Each with whether it reads a secret.
    all: Vec<(Range<usize>, bool)>,
    page: Text,
}

impl Dates {
    #[inline(never)]
    fn add(&mut self, date: &Record) -> u32 {
        let (start, schema) = (self.text.len(), &date.story.program.schema);
        self.page.clear();
        date.print(&mut self.page);
        let is_secret = self.page.marks().iter().any(|it| Tag::from_bits(it.tag).is_secret(|ty| schema.secrecy(ty)));
        self.text.extend([self.page.as_str(), "\0"]);
        self.all.push((start..self.text.len(), is_secret));
        self.all.len() as u32
    }
}

/// The text of all the records, each followed by a NUL.
#[derive(Default)]
struct Sheet {
    text: Vec<u8>,
    links: Vec<(Range<usize>, u32, u32)>,
    /// By type.
    secret_types: Vec<[bool; 2]>,
    prints_secret: bool,
}

impl Page for Sheet {
    #[inline(always)]
    fn len(&self) -> usize {
        self.text.len()
    }
    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.text.put(text);
    }
    #[inline(always)]
    fn put_stored(&mut self, texts: &Texts, id: TextId) {
        self.text.put_stored(texts, id);
    }
    #[inline(always)]
    fn put_utf8(&mut self, bytes: &[u8]) {
        self.text.put_utf8(bytes);
    }
    #[inline]
    fn tag(&mut self, start: usize, end: usize, tag: Tag) {
        self.prints_secret |= tag.is_secret(|ty| self.secret_types[ty.index()]);
        if let Some((ty, row)) = tag.link().filter(|_| start < end) {
            self.links.push((start..end, ty.0, row));
        }
    }
}

impl Batch {
    /// An empty batch for a world of this story.
    pub fn new(story: &Story) -> Batch {
        let page = Sheet {
            secret_types: story.types().map(|ty| story.0.program.schema.secrecy(ty.id)).collect(),
            ..Sheet::default()
        };
        Batch {
            story: story.clone(),
            items: vec![],
            page,
            dates: Dates::default(),
            given: Default::default(),
            logs: vec![],
            warnings: vec![],
            log_bytes: 0,
            cancel: Cancel::default(),
        }
    }

    /// Obeys this switch from now on.
    pub fn cancel_with(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    /// Forgets its records and its log.
    pub fn clear(&mut self) {
        self.items.clear();
        self.page.text.clear();
        self.page.links.clear();
        self.dates.text.clear();
        self.dates.all.clear();
        self.given.0.clear();
        if self.given.1.id_count() > 1 {
            self.given.1 = Texts::default();
        }
        self.logs.clear();
        self.warnings.clear();
        self.log_bytes = 0;
    }

    /// Whether it has cancelled a run because it held too much.
    pub fn is_full(&self) -> bool {
        let bytes = size_of_val(&*self.items) + self.page.text.len() + size_of_val(&*self.page.links) + self.log_bytes;
        let bytes = bytes + size_of_val(&*self.given.0) + self.given.1.bytes();
        (bytes + self.dates.text.len() + size_of_val(&*self.dates.all)) as u64 > self.story.0.limits.memory_bytes
    }

    /// Whether a `@date` has printed the date of any of its records.
    pub fn has_dates(&self) -> bool {
        !self.dates.all.is_empty()
    }

    /// What the story has given to `debug`.
    pub fn logs(&self) -> &[String] {
        &self.logs
    }

    /// The warnings of its runs, and as errors the faults that were [survived](crate::World::survive_faults). Each is among
    /// the [`logs`](Batch::logs) too, as text.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The records, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Gathered<'_>> + DoubleEndedIterator {
        let text = str::from_utf8(&self.page.text).expect("records are made of strings");
        let plain = suspects(text.as_bytes()) == self.items.len();
        self.items.iter().map(move |item| Gathered { batch: self, item, text, plain })
    }
}

impl Host for Batch {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        assert!(std::ptr::eq(record.story, &*self.story.0), "a batch serves the worlds of one story");
        let page = &mut self.page;
        let (start, first) = (page.text.len(), page.links.len());
        record.print(page);
        let links = &mut page.links[first..];
        // An inner link is marked before the one around it.
        if !links.is_sorted_by(|a, b| a.0.end <= b.0.start) {
            links.reverse();
            links.sort_by_key(|(range, ..)| (range.start, std::cmp::Reverse(range.end)));
        }
        let (given, texts) = &mut self.given;
        if !record.given.is_empty() {
            let all = record.story.code.heads[record.rule.index()].parameters.iter().zip(record.given);
            given.extend(all.map(|(&(_, ty), &bits)| match ty {
                Type::Text if bits != 0 => texts.intern(record.texts.get(bits as TextId)).into(),
                _ => bits,
            }));
        }
        let templates = record.story.code.templates.as_ptr();
        self.items.push(Item {
            id: record.id,
            year: record.year,
            weight: record.weight(),
            text: start..page.text.len(),
            links: first..page.links.len(),
            given: given.len() - record.given.len()..given.len(),
            rule: record.rule,
            template: ((std::ptr::from_ref(record.template).addr() - templates.addr()) / size_of_val(record.template))
                as u32,
            date: record.dated().map_or(0, |date| self.dates.add(&date)),
            secret_firing: record.secret,
            amended_secrecy: record.amends.is_secret,
            prints_secret: record.verdict().unwrap_or(std::mem::take(&mut page.prints_secret)),
        });
        page.text.push(0);
        if self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn debug(&mut self, text: &str) {
        if !self.is_full() {
            self.log_bytes += size_of::<String>() + text.len();
            self.logs.push(text.to_owned());
        }
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        self.warnings.extend((!self.is_full()).then(|| warning.clone()));
        self.debug(warning.render(source, false).trim_end());
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        if self.is_full() { ControlFlow::Break(()) } else { self.cancel.poll(years_done) }
    }
}

/// A record in a [`Batch`]. Its methods give what those of [`Record`] do.
#[derive(Clone, Copy)]
pub struct Gathered<'a> {
    batch: &'a Batch,
    item: &'a Item,
    text: &'a str,
    /// Whether every record of the batch is one plain line.
    plain: bool,
}

/// A stretch of a gathered record's text that stands for an entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GatheredLink<'a> {
    /// In bytes.
    pub range: Range<usize>,
    /// The entity's type.
    pub type_name: &'a str,
    /// That type's place in [`Story::types`].
    pub type_index: usize,
    /// The entity's number within its type.
    pub id: u32,
}

impl<'a> Gathered<'a> {
    /// Its number in the history, from 1.
    #[inline]
    pub fn id(&self) -> u64 {
        self.item.id
    }

    /// The year in which it was made.
    #[inline]
    pub fn year(&self) -> i64 {
        self.item.year
    }

    /// Its date as the story's `@date` printed it, or else its year.
    pub fn date(&self) -> Cow<'a, str> {
        self.date_with_nul(true).map_or_else(|| self.year().to_string().into(), |date| date[..date.len() - 1].into())
    }

    /// Its date for players: the year, if the story's `@date` reads a secret.
    pub fn public_date(&self) -> Cow<'a, str> {
        if self.date_with_nul(false).is_some() { self.date() } else { self.year().to_string().into() }
    }

    /// What `@date` printed and a NUL after it, for C. Without `secrets`, there is none if it reads a secret.
    #[inline]
    pub fn date_with_nul(&self, secrets: bool) -> Option<&'a str> {
        let Dates { text, all, .. } = &self.batch.dates;
        let (range, is_secret) = &all[self.item.date.checked_sub(1)? as usize];
        (secrets || !is_secret).then(|| &text[range.clone()])
    }

    /// 0 is noise, 1 is usual, and higher is a turning point.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.item.weight
    }

    /// Its text.
    #[inline]
    pub fn text(&self) -> &'a str {
        &self.text[self.item.text.clone()]
    }

    /// Its text and a NUL after it, for C.
    #[inline]
    pub fn text_with_nul(&self) -> &'a str {
        &self.text[self.item.text.start..=self.item.text.end]
    }

    /// Its text as [`one_line`] gives it, which is what `moirai run` prints.
    #[inline]
    pub fn line(&self) -> Cow<'a, str> {
        let text = self.text();
        if self.plain || suspects(text.as_bytes()) == 0 { text.into() } else { one_line(text).into() }
    }

    /// The name of the event or trigger that made it.
    pub fn rule(&self) -> &'a str {
        &self.batch.story.0.code.heads[self.item.rule.index()].name
    }

    /// The tags of its rule, then its own, each once.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.of_its_kind().tags()
    }

    /// What the event that made it was called with, by name. They are not for players.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let (given, texts) = &self.batch.given;
        Record { texts, given: &given[self.item.given.clone()], ..self.of_its_kind() }.arguments()
    }

    /// A record like it in all but its values.
    fn of_its_kind(&self) -> Record<'a> {
        let story = &*self.batch.story.0;
        let template = &story.code.templates[self.item.template as usize];
        let (texts, secret) = (&story.blueprint.texts, self.item.secret_firing);
        let amends = Amends { is_secret: self.item.amended_secrecy, ..Amends::default() };
        Record { story, texts, template, values: &[], given: &[], id: 0, year: 0, rule: self.item.rule, secret, amends }
    }

    /// Records of one kind have the same rule and tags, so a host need convert those only once.
    #[inline]
    pub fn kind(&self) -> u64 {
        let template = Amends { is_secret: self.item.amended_secrecy, ..Amends::default() }.join(self.item.template);
        u64::from(self.item.rule.0) << 33 | u64::from(self.item.secret_firing) << 32 | u64::from(template)
    }

    /// Whether it is tagged `secret` or comes from a secret firing, as all of its kind then do.
    pub fn is_tagged_secret(&self) -> bool {
        self.of_its_kind().is_of_secret_kind()
    }

    /// Whether it prints a secret, or turns on one within its firing.
    #[inline]
    pub fn prints_secret(&self) -> bool {
        self.item.prints_secret
    }

    /// Whether it is to be kept from players, for either reason.
    pub fn is_secret(&self) -> bool {
        self.item.prints_secret || self.is_tagged_secret()
    }

    /// The links in its text, in the order of their starts. One may lie inside another, and then comes after it.
    #[inline]
    pub fn links(&self) -> impl ExactSizeIterator<Item = GatheredLink<'a>> + use<'a> {
        let (names, base) = (&self.batch.story.0.type_names, self.item.text.start);
        self.batch.page.links[self.item.links.clone()].iter().map(move |(range, ty, id)| GatheredLink {
            range: range.start - base..range.end - base,
            type_name: &names[*ty as usize],
            type_index: *ty as usize,
            id: *id,
        })
    }
}

/// `DATE: text`, as `moirai run` prints it.
impl std::fmt::Display for Gathered<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", one_line(&self.date()), self.line())
    }
}
