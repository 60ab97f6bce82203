//! The manual's Rust, word for word, with what it needs to run.

#[rustfmt::skip]
mod prose {
    use moirai::words::{PoolSpec, Rng, Words, WordsError};

    fn main() -> Result<(), WordsError> {
        let pools = [
            PoolSpec::new("given", ["Ines", "Odo", "Tamsin"]),
            PoolSpec::new("family", ["Reed", "Thorn", "Ashby"]),
            PoolSpec::new("person", ["{given} {family}"]).avoiding(["Odo Reed"]),
            PoolSpec::weighted("bark", [("Ask {person}.", 3), ("Welcome to {$town}!", 1)]),
        ];
        let words = Words::new(&pools, ["Ines Ashby"])?;
        let rng = Rng::new(7);

        println!("{}", words.generate_with("bark", &rng, 0, &[("town", "Ash")])?);
        let mut crew = words.cast_distinct("person", &rng, 2, &["given", "family"])?;
        println!("{} joins", words.redraw(&mut crew, &rng, 0, 1)?);
        Ok(())
    }

    #[test]
    fn the_example_runs() {
        main().unwrap();
    }
}

#[test]
#[rustfmt::skip]
fn the_example_of_embedding_runs() -> Result<(), Box<dyn std::error::Error>> {
    use moirai::{Batch, LoadOptions, Source, Story, World, WorldOptions};
    let (source, options) = (Source::new("inn.moi", include_str!("../../../stories/inn.moi")), LoadOptions::default());

    let (story, queries) = Story::load(source, &options)?.queries(&[("living", "count Person $p: (alive)")])?;
    let (mut world, mut batch) = (World::savable(&story, 42, WorldOptions::default()), Batch::new(&story));
    world.run(10, &mut batch)?;
    batch.records().for_each(|record| println!("{record}"));
    let living = world.ask(&queries[0], &mut ())?;
    let bytes = world.save()?;

    assert!(batch.records().count() > 0 && bytes.starts_with(b"moirai-save"));
    assert!(living.holds());
    Ok(())
}
