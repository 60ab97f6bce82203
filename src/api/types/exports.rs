//! Exports.

incoming! {
    pub struct ExportRequest {
        pub world: u32,
        pub format: ExportFormat,
        /// What the world is called, in place of the story's `@title`.
        pub title: Option<String>,
        /// What it is called if neither says.
        pub default_title: Option<String>,
        /// `true` takes in what is secret.
        pub secrets: Option<bool>,
        /// Tells the history only up to the end of this one.
        pub year: Option<i64>,
        /// What its maps are coloured by, as for `map`.
        pub colour: Option<String>,
    }

    #[derive(Copy)]
    pub enum ExportFormat {
        Html,
        Vault,
        Markdown,
        Gazetteer,
        Json,
        Gedcom,
        Dot,
        Map,
        Geojson,
    }
}

outgoing! {
    /// A file of an export. `html` and `vault` have many, and the other formats one.
    pub struct Exported {
        /// Relative, with `/` between its parts.
        pub path: String,
        pub text: String,
    }
}
