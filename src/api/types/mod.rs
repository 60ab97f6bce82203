//! What goes over the wire. `web/src/api/types.ts` is generated from these, comments included.
#![allow(missing_docs, reason = "a field has a comment only where its name and type leave something unsaid")]

/// Defines types that are read from JSON. Unknown fields are refused, so that a misspelt filter is no silent one.
macro_rules! incoming {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

/// Defines types that are written as JSON.
macro_rules! outgoing {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

mod common;
mod entities;
mod exports;
mod figures;
mod maps;
mod records;
mod saves;
mod story;
mod tales;

pub use self::{common::*, entities::*, exports::*, figures::*, maps::*, records::*, saves::*, story::*, tales::*};

/// The one list of the methods. It is handed to a macro, as `name: Params => Result`.
macro_rules! methods {
    ($then:ident) => {
        $then! {
            files: FilesRequest => Files,
            save: SaveRequest => Files,
            check: CheckRequest => Checked,
            format: FormatRequest => Formatted,
            complete: CursorRequest => Completions,
            hover: CursorRequest => Option<Hover>,
            open: OpenRequest => Opened,
            run: RunRequest => Status,
            close: WorldRequest => (),
            keep: KeepRequest => Saved,
            rewind: RewindRequest => Saved,
            amend: AmendRequest => Saved,
            upload: UploadRequest => (),
            download: DownloadRequest => Saved,
            write: WriteRequest => SaveFile,
            chronicle: ChronicleRequest => Page<Chapter>,
            records: RecordsRequest => Page<RecordView>,
            tales: TalesRequest => Tales,
            firings: FiringsRequest => Page<Changeset>,
            firing: FiringRequest => Changeset,
            why: WhyRequest => Why,
            reads: WhyRequest => Vec<StepReads>,
            entities: EntitiesRequest => Table,
            counts: CountsRequest => Counts,
            entity: EntityRequest => EntityView,
            changes: ChangesRequest => Page<ChangeView>,
            family: FamilyRequest => Family,
            map: MapRequest => MapView,
            terrain: TerrainRequest => TerrainView,
            cell: CellRequest => Option<EntityRef>,
            query: QueryRequest => QueryResult,
            series: SeriesRequest => Chart,
            rules: WorldRequest => Rules,
            export: ExportRequest => Vec<Exported>,
        }
    };
}
pub(super) use methods;
