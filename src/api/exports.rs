//! A world in the formats of `moirai export` that are text.

use std::io;

use super::types::{ExportFormat, ExportRequest, Exported, Failure, FailureCode};
use super::{Answer, Session, lock};
use crate::export::{Export, ExportOptions, Folder};

struct Files(Vec<Exported>);

impl Folder for Files {
    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.0.push(Exported { path: path.into(), text: text.into() });
        Ok(())
    }
}

fn files(export: &Export, format: ExportFormat) -> io::Result<Vec<Exported>> {
    let (mut files, mut bytes) = (Files(vec![]), vec![]);
    let path = match format {
        ExportFormat::Html => return export.html(&mut files).map(|()| files.0),
        ExportFormat::Vault => return export.vault(&mut files).map(|()| files.0),
        ExportFormat::Markdown => export.markdown(&mut bytes).map(|()| "chronicle.md"),
        ExportFormat::Gazetteer => export.gazetteer(&mut bytes).map(|()| "gazetteer.md"),
        ExportFormat::Json => export.json(&mut bytes).map(|()| "world.json"),
        ExportFormat::Gedcom => export.gedcom(&mut bytes).map(|_| "families.ged"),
        ExportFormat::Dot => export.dot(&mut bytes).map(|()| "families.dot"),
        ExportFormat::Map => export.map(&mut bytes).map(|()| "map.svg"),
        ExportFormat::Geojson => export.geojson(&mut bytes).map(|()| "map.geojson"),
    }?;
    Ok(vec![Exported { path: path.into(), text: String::from_utf8(bytes).map_err(io::Error::other)? }])
}

impl Session {
    pub(super) fn export(&mut self, request: ExportRequest) -> Answer<Vec<Exported>> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let (title, secrets) = (request.title.unwrap_or_default(), request.secrets == Some(true));
        let options = ExportOptions { title, seed: world.seed(), secrets, ..ExportOptions::default() };
        let past = request.year.map(|year| world.until(year)).transpose();
        let past = past.map_err(|error| Failure::new(FailureCode::NotFound, error.message))?;
        let mut export = Export::new(past.as_ref().unwrap_or(world), options, |_| true)
            .or_titled(request.default_title.unwrap_or_default());
        if let Some(colour) = &request.colour {
            export = export.coloured_by(colour).map_err(Failure::bad_request)?;
        }
        files(&export, request.format)
            .map_err(|error| Failure::new(FailureCode::File, format!("the export failed: {error}")))
    }
}
