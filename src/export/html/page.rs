//! The markup of a page. maud escapes all the text that is put into it.

use maud::{DOCTYPE, Markup, Render, html};

use super::{Site, map_path};
use crate::export::annals::Linked;
use crate::export::text::{caption, cut};
use crate::export::wiki::{Address, Item, Page, Section, Style, Subject};

/// How many types have a link on every page. The home page lists them all.
const TYPES_IN_HEADER: usize = 6;
/// In bytes, for the browser's tab.
const LONGEST_TITLE: usize = 120;

/// Markup that is appended to the page in place. Each `html!` makes a text of its own, which is too dear for a link.
struct Inline<F>(F);

impl<F: Fn(&mut String)> Render for Inline<F> {
    fn render_to(&self, out: &mut String) {
        self.0(out);
    }
}

/// The site as seen from the pages at one depth.
pub(super) struct View<'a> {
    site: &'a Site<'a>,
    root: &'static str,
    header: Markup,
}

impl<'a> View<'a> {
    pub(super) fn new(site: &'a Site<'a>, root: &'static str) -> Self {
        let view = View { site, root, header: Markup::default() };
        View { header: view.header(), ..view }
    }

    fn href(&self, address: &Address) -> impl Render {
        Inline(move |out: &mut String| {
            *out += self.root;
            self.site.write_path(out, address);
        })
    }

    fn text(&self, text: &Linked<Address>) -> impl Render {
        Inline(move |out: &mut String| {
            for (piece, target) in text.pieces() {
                if let Some(target) = target {
                    *out += "<a href=\"";
                    self.href(target).render_to(out);
                    *out += "\">";
                }
                piece.render_to(out);
                out.extend(target.map(|_| "</a>"));
            }
        })
    }

    pub(super) fn page(&self, page: &Page) -> Markup {
        let (side, matter): (Vec<_>, Vec<_>) = page.sections.iter().partition(|section| section.style == Style::Aside);
        let (wiki, world) = (self.site.wiki, &self.site.wiki.export.options.title);
        let facts = page.address.entity().map_or(vec![], |entity| wiki.export.facts(entity));
        let fact = |(label, value): (String, Linked<_>)| (label, value.retarget(|entity| wiki.address(entity)));
        let facts: Vec<_> = facts.into_iter().map(fact).collect();
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (cut(&page.title, LONGEST_TITLE)) @if page.title != *world { " · " (world) } }
                    link rel="stylesheet" href={ (self.root) "style.css" };
                    script src={ (self.root) "search.js" } defer {}
                }
                body {
                    (self.header)
                    section #results aria-live="polite" hidden {}
                    main.home[page.address.subject == Subject::Home] {
                        header {
                            @if let Some(above) = &page.above { p.above { (self.text(above)) } }
                            h1 { (page.title) }
                            @if !page.subtitle.is_empty() { p.subtitle { (page.subtitle) } }
                        }
                        @for item in page.summary.iter().chain(&wiki.ties(page)) { p.lead { (self.text(&item.text)) (note(item)) } }
                        @if wiki.shows_map(&page.address) {
                            @let path = [self.root, &map_path(&page.address.subject)].concat();
                            a.map href=(path) { img src=(path) alt={ "Map: " (page.title) }; }
                        }
                        div.columns {
                            @if !matter.is_empty() { article { @for section in matter { (self.section(section)) } } }
                            @if !side.is_empty() { aside { @for section in side { (self.section(section)) } } }
                        }
                        @if !facts.is_empty() {
                            dl { @for (label, value) in &facts { div { dt { (label) } dd { (self.text(value)) } } } }
                        }
                        @if page.neighbours.iter().any(Option::is_some) {
                            nav.neighbours aria-label="Chapters" {
                                @for link in &page.neighbours { span { @if let Some(link) = link { (self.text(link)) } } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn header(&self) -> Markup {
        let (wiki, to) = (self.site.wiki, |subject: Subject| self.href(&subject.into()).render());
        html! {
            header.site {
                a.world href=(to(Subject::Home)) { (wiki.export.options.title) }
                @if wiki.export.options.secrets { span.badge { "with secrets" } }
                nav aria-label="Site" {
                    @if !wiki.chapters.is_empty() { a href=(to(Subject::Chapter(0))) { "Chronicle" } }
                    @for kind in wiki.kinds().take(TYPES_IN_HEADER) {
                        a href=(to(Subject::Index(kind.ty.id))) { (caption(kind.ty.name())) }
                    }
                }
                // The script shows it, since without one it does nothing.
                form role="search" hidden {
                    input #search type="search" placeholder="Search" aria-label="Search" autocomplete="off"
                        data-root=(self.root) data-parts=(self.site.search_parts);
                }
            }
        }
    }

    fn section(&self, section: &Section) -> Markup {
        let is_same_date =
            |a: &Item, b: &Item| a.moment.as_ref().map(|it| &it.date) == b.moment.as_ref().map(|it| &it.date);
        html! {
            section {
                h2 { (section.heading) }
                @if matches!(section.style, Style::Annals | Style::Timeline) {
                    ol.years {
                        @for items in section.items.chunk_by(is_same_date) { (self.year(section, items, true)) }
                    }
                    @if !section.rest.is_empty() {
                        ol.years.rest {
                            @for items in section.rest.chunk_by(is_same_date) { (self.year(section, items, false)) }
                        }
                    }
                } @else {
                    ul { @for item in &section.items { li { span { (self.text(&item.text)) } (note(item)) } } }
                }
                @if !section.pager.is_empty() {
                    nav.pager aria-label="Pages" {
                        @for link in &section.pager {
                            @if link.links.is_empty() { b aria-current="page" { (link.text) } } @else { (self.text(link)) }
                        }
                    }
                }
            }
        }
    }

    /// The records of one date. Away from the chronicle, the date leads there.
    fn year(&self, section: &Section, items: &[Item], has_anchors: bool) -> Markup {
        let moments = || items.iter().filter_map(|item| Some((item, item.moment.as_ref()?)));
        let is_home = section.style == Style::Annals;
        html! {
            li {
                @if let Some((_, first)) = moments().next() {
                    @if is_home { b { (first.date) } } @else { a href=(self.href(&first.home)) { (first.date) } }
                }
                div {
                    @for (item, moment) in moments() {
                        @let id = moment.home.anchor.filter(|_| is_home && has_anchors).map(|id| format!("r{id}"));
                        @let class = moment.is_turning_point.then_some("turning").or(moment.is_noise.then_some("noise"));
                        p id=[id] class=[class] { (self.text(&item.text)) (note(item)) }
                    }
                }
            }
        }
    }
}

fn note(item: &Item) -> impl Render {
    Inline(|out: &mut String| {
        if !item.note.is_empty() {
            *out += " <small>";
            item.note.render_to(out);
            *out += "</small>";
        }
    })
}
