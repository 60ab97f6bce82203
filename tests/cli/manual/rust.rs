//! The manual's Rust, word for word, with what it needs to run.

#[rustfmt::skip]
mod words {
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

#[rustfmt::skip]
mod game {
    use moirai::{Batch, LoadOptions, Source, Story, World, WorldOptions};

    fn play(text: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
        let (mut world, mut batch) = (World::savable(&story, 42, WorldOptions::default()), Batch::new(&story));
        world.run(10, &mut batch)?;
        world.call("wall(Ely)", &mut batch)?;
        batch.records().for_each(|record| println!("{record}"));
        Ok(world.save()?)
    }

    #[test]
    fn the_example_runs() {
        let page = super::super::Page::read("docs/game.md");
        let save = play(page.blocks()[0].text).unwrap();
        let story = moirai::Save::read(&save).unwrap().story(&LoadOptions::default()).unwrap();
        let mut batch = Batch::new(&story);
        World::restore(&story, WorldOptions::default(), &mut batch).unwrap();
        let records: String = batch.records().map(|record| format!("{record}\n")).collect();
        assert_eq!(records, page.blocks()[1].text.split_once('\n').unwrap().1);
    }
}
