//! A world as linked pages. The vault and the site are two renderings of the same ones.

mod article;
mod lead;
mod paging;

use std::io;

pub(super) use paging::{Address, Item, Page, Section, Style, Subject};

use super::Export;
use super::annals::{self, Annals, Chapter, Linked};
use super::text::caption;
use super::view::Kind;
use crate::chart::{Chart, cell_type};
use crate::history::Entity;
use article::Relations;

pub(super) struct Wiki<'e, 'w> {
    pub export: &'e Export<'w>,
    pub annals: Annals<'e, 'w>,
    pub chapters: Vec<Chapter>,
    pub relations: Relations<'w>,
    /// By passage: its chapter, and its place there.
    homes: Vec<(u32, u32)>,
    /// By type and id, less 1. They stand beside every mention, and finding them searches the ledger.
    dates: Vec<Vec<Box<str>>>,
    has_map: bool,
}

impl<'e, 'w> Wiki<'e, 'w> {
    pub(super) fn new(export: &'e Export<'w>) -> Self {
        let annals = Annals::new(export);
        let chapters = annals.chapters();
        let mut homes = vec![(0, 0); annals.passages.len()];
        for (number, chapter) in (0..).zip(&chapters) {
            (0..).zip(&chapter.passages).for_each(|(at, &place)| homes[place as usize] = (number, at));
        }
        let entities = |kind: &'e Option<_>| kind.iter().flat_map(|kind| export.entities(kind));
        let dates = export.kinds.iter().map(|kind| entities(kind).map(|it| export.dates(&it).into()).collect());
        // A map needs two things whose places the reader knows.
        let chart = Chart { world: export.world, sight: export };
        let has_map = export.kinds().flat_map(|kind| chart.placed(kind.ty.id)).nth(1).is_some();
        Wiki { has_map, export, annals, chapters, relations: Relations::new(export), homes, dates: dates.collect() }
    }

    pub(super) fn dates(&self, entity: &Entity) -> &str {
        self.dates[entity.ty.index()].get(self.export.id(entity) as usize - 1).map_or("", |dates| dates)
    }

    /// The types whose entities have pages.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'e Kind<'w>> + use<'_, 'e, 'w> {
        let export = self.export;
        export.kinds().filter(move |kind| kind.is_read() && self.entities(kind).next().is_some())
    }

    /// Those of a type that have pages.
    pub(super) fn entities(&self, kind: &Kind) -> impl Iterator<Item = Entity> + use<'_, 'e, 'w> {
        self.export.entities(kind).filter(|entity| !self.is_bare_cell(entity))
    }

    /// Whether it is one of the thousands of cells of which there is nothing to tell but what the map shows.
    fn is_bare_cell(&self, entity: &Entity) -> bool {
        cell_type(&self.export.world.story.0.program.schema) == Some(entity.ty)
            && self.export.own_name(entity).is_none()
            && self.annals.life(entity).is_empty()
    }

    /// Hands over the map of the present, and that of the end of each chapter, if there are any.
    pub(super) fn for_each_map(&self, mut write: impl FnMut(Subject, &str) -> io::Result<()>) -> io::Result<()> {
        let (Some(mut drafter), world) = (self.has_map.then(|| self.export.drafter()).flatten(), self.export.world)
        else {
            return Ok(());
        };
        write(Subject::Home, &drafter.draw(world))?;
        let Ok(mut past) = world.replay(&world.stored_props()) else { return Ok(()) };
        let mut years: Vec<_> =
            self.chapters.iter().map(|it| it.last_year.clamp(world.first_year(), world.year())).zip(0..).collect();
        years.sort();
        years.into_iter().try_for_each(|(year, at)| write(Subject::Chapter(at), &drafter.draw(past.advance(year))))
    }

    /// Whether a page opens with its subject's map.
    pub(super) fn shows_map(&self, address: &Address) -> bool {
        matches!((&address.subject, address.part), (Subject::Home | Subject::Chapter(_), 0)) && self.has_map
    }

    /// Hands over each page as it is made.
    pub(super) fn for_each_page(&self, mut write: impl FnMut(&Page) -> io::Result<()>) -> io::Result<()> {
        let mut write = |page: Page| page.split().try_for_each(|page| write(&page));
        write(self.home())?;
        (0..self.chapters.len()).try_for_each(|number| write(self.chapter(number)))?;
        for kind in self.kinds() {
            write(self.index(kind))?;
            for entity in self.entities(kind) {
                let lists = self.export.lists(&entity);
                write(self.article(kind, entity, lists))?;
            }
        }
        Ok(())
    }

    /// The page of the chronicle that holds a passage.
    pub(super) fn home_of(&self, place: u32) -> Address {
        let (chapter, at) = self.homes[place as usize];
        let anchor = Some(self.annals.passages[place as usize].id);
        Address { subject: Subject::Chapter(chapter as usize), part: at as usize / paging::PAGE, anchor }
    }

    pub(super) fn address(&self, entity: Entity) -> Option<Address> {
        self.export
            .kind(entity.ty)
            .filter(|kind| kind.is_read() && !self.is_bare_cell(&entity))
            .map(|_| Subject::Entity(entity).into())
    }

    /// The text is plain if the entity has no page.
    fn link(&self, text: String, entity: Entity) -> Linked<Address> {
        match self.address(entity) {
            Some(address) => Linked::link(text, address),
            None => Linked::plain(text),
        }
    }

    fn mention(&self, entity: &Entity, note: String) -> Item {
        Item::listed(self.link(self.export.label(entity), entity.clone()), note)
    }

    fn dated_mention(&self, entity: &Entity) -> Item {
        self.mention(entity, self.dates(entity).into())
    }

    /// On an entity's own page, its name is no link.
    fn moment(&self, place: u32, text: Linked<Entity>, on_page_of: Option<&Entity>) -> Item {
        let (record, home) = (self.annals.record(place), self.home_of(place));
        let chapter = &self.chapters[self.homes[place as usize].0 as usize];
        let text = text.retarget(|entity| self.address(Some(entity).filter(|it| Some(it) != on_page_of)?));
        Item {
            text,
            note: if self.export.reveals(record) { "secret".into() } else { String::new() },
            moment: Some(paging::Moment {
                date: self.export.dateline(record),
                home,
                is_turning_point: chapter.turning_points.contains(&place),
                is_noise: record.weight() <= 0.0,
            }),
        }
    }

    fn excerpts<'a>(&self, places: impl IntoIterator<Item = &'a u32>, on_page_of: Option<&Entity>) -> Vec<Item> {
        places.into_iter().map(|&place| self.moment(place, self.annals.excerpt(place), on_page_of)).collect()
    }

    fn chapter_link(&self, number: usize) -> Option<Linked<Address>> {
        Some(Linked::link(self.chapters.get(number)?.title.clone(), Subject::Chapter(number).into()))
    }

    fn chapter_item(&self, number: usize) -> Option<Item> {
        Some(Item::listed(self.chapter_link(number)?, self.chapters[number].years.clone().unwrap_or_default()))
    }

    fn index_link(kind: &Kind) -> Linked<Address> {
        Linked::link(caption(kind.ty.name()), Subject::Index(kind.ty.id).into())
    }

    fn home(&self) -> Page {
        let chapters = (0..self.chapters.len()).filter_map(|number| self.chapter_item(number));
        let kinds =
            self.kinds().map(|kind| Item::listed(Self::index_link(kind), self.entities(kind).count().to_string()));
        let turning_points = self.excerpts(self.chapters.iter().flat_map(|chapter| &chapter.turning_points), None);
        let notables = self.annals.notables();
        let tales = self.annals.tales(false).into_iter();
        let tales = tales.map(|tale| Section::new(tale.heading, Style::Timeline, self.excerpts(&tale.passages, None)));
        Page {
            subtitle: self.annals.summary(),
            summary: self.opening(),
            sections: tales
                .chain([
                    Section::new("Chronicle", Style::Aside, chapters.collect()),
                    Section::new("Turning points", Style::Timeline, turning_points),
                    Section::new(
                        "Notable figures",
                        Style::Aside,
                        notables.iter().map(|it| self.dated_mention(it)).collect(),
                    ),
                    Section::new("Index", Style::Aside, kinds.collect()),
                ])
                .collect(),
            ..Page::new(Subject::Home, self.export.options.title.clone())
        }
    }

    fn chapter(&self, number: usize) -> Page {
        let chapter = &self.chapters[number];
        let whole = |&place: &u32| self.moment(place, annals::linked(self.export, self.annals.record(place)), None);
        let period = chapter.period.iter().map(|period| self.dated_mention(period));
        Page {
            above: Some(Linked::link("Chronicle".into(), Subject::Home.into())),
            subtitle: chapter.years.clone().unwrap_or_default(),
            // The annals come first, so that `home_of` can count their pages.
            sections: vec![
                Section::new("Annals", Style::Annals, chapter.passages.iter().map(whole).collect()),
                Section::new("Period", Style::Aside, period.collect()),
            ],
            neighbours: [number.checked_sub(1), Some(number + 1)].map(|number| self.chapter_link(number?)),
            ..Page::new(Subject::Chapter(number), chapter.title.clone())
        }
    }

    fn index(&self, kind: &Kind) -> Page {
        let mut all: Vec<_> = self.entities(kind).map(|entity| self.dated_mention(&entity)).collect();
        all.sort_by_cached_key(|item| super::names::fold(&item.text.text));
        Page {
            above: Some(Linked::link("Index".into(), Subject::Home.into())),
            subtitle: kind.ty.doc().unwrap_or_default().into(),
            sections: vec![Section::new("By name", Style::Index, all)],
            ..Page::new(Subject::Index(kind.ty.id), caption(kind.ty.name()))
        }
    }
}
