//! Making the cells of a `@map`.

use super::Machine;
use super::fault::Trap;
use crate::compile::Loaded;
use crate::land::Land;
use crate::program::value::from_float;
use crate::program::{MapSpec, Stance};
use crate::world::table::Row;

impl Machine {
    /// The cells are new, so no trigger needs to hear of their properties one by one.
    #[cold]
    pub(super) fn make_land(&mut self, story: &Loaded) -> Result<(), Trap> {
        let Some(MapSpec { ty, cells, form, props }) = story.program.schema.map else { return Ok(()) };
        if self.store.tables[ty.index()].count() > 0 {
            return Err(Trap::LateMap);
        }
        let land = Land::new(self.first_seed, cells, form);
        let [x, y, neighbours, height, water, coast, river, downstream, rain, warmth, biome] = props;
        // A cell refers to later ones, which must be there first.
        (0..cells).try_for_each(|_| self.create(story, ty, Stance::Plain).map(drop))?;
        let mut around = vec![];
        for (at, cell) in land.cells.iter().enumerate() {
            let (row, site) = (at as Row + 1, land.mesh.site(at));
            for (prop, value) in [
                (x, from_float(site[0])),
                (y, from_float(site[1])),
                (height, i64::from(cell.height) as u64),
                (water, cell.biome.is_water().into()),
                (coast, cell.coast.into()),
                (river, cell.river.into()),
                (downstream, cell.downstream.map_or(0, |next| u64::from(next) + 1)),
                (rain, from_float(cell.rain.into())),
                (warmth, from_float(cell.warmth.into())),
                (biome, cell.biome as u64 + 1),
            ] {
                self.store.write(prop, story.blueprint.layout.column(prop), row, value);
            }
            around.extend(land.mesh.neighbours(at).map(|other| other as Row + 1));
            around.sort_unstable();
            around.drain(..).for_each(|other| self.store.put_member(neighbours, row, other.into(), true));
        }
        self.meter.interrupt();
        Ok(())
    }
}
