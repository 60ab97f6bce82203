//! Any bytes, as a sheet, as GeoJSON or as a list of words, give a world or errors that can be shown.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use moirai::{LoadOptions, Loader, Source, Story, World, WorldOptions};

const PLACE: &str = "enum Rank { Town, Free_City }
    entity Place { prop size: number, prop tax: float, prop luck: percentage, prop port: bool, prop rank: Rank
        prop liege: Place, prop goods: [string], prop roads: [Place] }
    @start event look { each Place $p { record('{$p} {$p.size} {$p.tax} {$p.liege} {$p.goods}') } }";

struct File<'a>(&'a [u8]);

impl Loader for File<'_> {
    fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        Ok((path.into(), self.0.into()))
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for import in [
        "import 'a.csv' as Place",
        "import 'a.geojson' as Place",
        "@invent import 'a.txt' as table Name\n@start event speak { record('{Name}') }",
    ] {
        let options = LoadOptions { loader: Some(&File(bytes)), ..LoadOptions::default() };
        let (source, diagnostics) = match Story::load(Source::new("fuzz.moi", format!("{import}\n{PLACE}")), &options) {
            Ok(story) => {
                drop(World::new(&story, 1, WorldOptions::default()).run(0, &mut ()));
                (story.source().clone(), story.warnings().to_vec())
            }
            Err(error) => (error.source, error.diagnostics),
        };
        if let Some(diagnostic) = diagnostics.last() {
            assert!(diagnostic.render(&source, false).contains(diagnostic.code));
        }
    }
});
