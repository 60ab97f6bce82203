// Runs the wrapper against the real library. bindings/test starts it in the repository's root.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Moirai;
using Moirai.Unity;
using UnityEditor.AssetImporters;

static class Program
{
    const string Port = "tests/embedding/world/port.moi", Sailors = "count Sailor $s";
    static readonly Entity First = new("Sailor", 1);

    static void Main()
    {
        // A culture whose numbers no story could read.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = culture;
        ErrorsAreExceptionsWithTheirPlaces();
        LinksCountChars();
        ManyRulesAndTypesKeepTheirNames();
        ReusedRecordsAreTheSameAndMakeNoGarbage();
        ArgumentsArriveAsTheyWere();
        AWorldIsReadWatchedAndDrawnFrom();
        ARestoredWorldGoesOnTheSame();
        ASaveGoesOnUnderAnotherStorySeedAndParam();
        ASaveIsRewoundAndAmended();
        AWorldRunsByDaysAndDatesItsRecords();
        WhatIsPreparedTakesValuesAndMakesNoGarbage();
        AWorldRunsInSlicesAsksTheGameAndSurvivesFaults();
        AGameCreatesAndSetsEntities();
        AGameHearsOfTalesAndTheOpenOnesSurviveASave();
        ASteadyFrameMakesNoGarbage();
        AFaultOrATokenStopsAWorld();
        ThreadsShareAStoryAndHandlesOutliveIt();
        AnImportedAssetRunsInTheSample();
        Console.WriteLine("C#: all checks hold");
    }

    static void Equal<T>(T found, T wanted)
    {
        if (!Equals(found, wanted)) throw new Exception($"found {found}, wanted {wanted}");
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); } catch (T exception) { return exception; }
        throw new Exception($"no {typeof(T).Name}");
    }

    static string Refusal(Action action) => Throws<MoiraiException>(action).Diagnostics[0].Code;
    static string Lines(World world) => string.Join("\n", world.TakeRecords().Select(record => $"{record.Id} {record}"));

    static Story Load() =>
        new(SourceFile.Read(Port), new LoadOptions { Importer = SourceFile.ReadBeside, Params = { ["crew"] = "6" }, Queries = { Sailors } });

    static World Start(ulong years, bool keepHistory = false)
    {
        using var story = Load();
        var world = new World(story, Story.Seed("dragon"), keepHistory);
        world.Run(years);
        return world;
    }

    static void ErrorsAreExceptionsWithTheirPlaces()
    {
        var error = Throws<MoiraiException>(() => new Story(new SourceFile("å.moi", "entity Town {}\nevent e { create Twon $t }")));
        var first = error.Diagnostics.Single();
        Equal((first.Code, first.File, first.Line, first.Column, first.EndColumn, error.IsFault), ("unknown-type", "å.moi", 2, 18, 22, false));
        var lost = new IOException("it sank");
        error = Throws<MoiraiException>(() => new Story(SourceFile.Read(Port), new LoadOptions { Importer = (_, _) => throw lost }));
        Equal((error.InnerException == lost, error.Message.Contains("it sank")), (true, true));
        Equal(Refusal(() => new Story(SourceFile.Read(Port), new LoadOptions { Importer = (_, _) => null })), "bad-import");
        Equal(Refusal(() => new Story(SourceFile.Read(Port), new LoadOptions { Limits = { SourceBytes = 9 } })), "source-limit");
        Equal(new Story(new SourceFile("s", "event idle {}")).Warnings.Single().IsWarning, true);
        using var world = Start(0);
        Throws<ArgumentNullException>(() => world.Query(null));
        Throws<ArgumentException>(() => world.Query("1\0 + 1"));
        Equal(Throws<ArgumentException>(() => world.Get(new Entity("Sailor", 99), "fame")).Message, "there is no Sailor:99");
        Throws<InvalidCastException>(() => world.Get(First, "fame").AsString());
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Run());
    }

    static void LinksCountChars()
    {
        using var world = Start(0);
        var opening = world.TakeRecords().Last();
        Equal((opening.Id, opening.Year, opening.Weight, opening.Rule, opening.Tags.Single()), (7ul, 700L, 3.0, "founding", "port"));
        Equal((opening.Text.Contains("opens\nunder"), opening.Line.Contains("opens under")), (true, true));
        foreach (var sailor in world.Entities("Sailor")) world.Call("rename", sailor, $"𝔸雪é {sailor.Id}");
        world.Run(60);
        var records = world.TakeRecords();
        foreach (var record in records.Where(record => record.Rule != "voyage"))
            foreach (var link in record.GetLinks())
                Equal(record.Text.Substring(link.Start, link.Length), world.Get(link.Entity, "name").AsString());
        Equal(records.Any(record => record.Text.StartsWith("𝔸") && record.GetLinks().Length > 2), true);
        Equal(records.Where(record => record.IsSecret).Select(record => record.Rule).Distinct().Single(), "plotting");
    }

    static void ManyRulesAndTypesKeepTheirNames()
    {
        var rules = Enumerable.Range(0, 300).Select(n =>
            $"entity T{n} {{}}\n@frequency(1, EveryXYear, 1)\nevent e{n} {{\ncreate T{n} $it\nrecord('{n} {{$it}}', 1, 'tag{n}')\n}}\n");
        using var story = new Story(new SourceFile("many.moi", string.Concat(rules)));
        using var world = new World(story, 1);
        world.Run(2);
        var records = world.TakeRecords();
        Equal(records.Count, 600);
        foreach (var record in records)
        {
            var n = record.Text.Split(' ')[0];
            Equal((record.Rule, record.Tags.Single(), record.GetLinks().Single().Entity.Type), ("e" + n, "tag" + n, "T" + n));
        }
    }

    static void ReusedRecordsAreTheSameAndMakeNoGarbage()
    {
        static string Told(Record it) =>
            $"{it.Id} {it} {it.Text} {it.Rule} {it.Weight} {it.IsSecret} {string.Join(",", it.GetLinks().Select(link => (link.Start, link.Length, link.Entity)))}";
        using World fresh = Start(0), reusing = Start(0);
        var (kept, told, records) = (new List<Record>(), new List<string>(), new Records());
        foreach (var years in new ulong[] { 0, 1, 0, 300, 2, 40 })
        {
            fresh.Run(years);
            reusing.Run(years);
            kept.AddRange(fresh.TakeRecords());
            told.AddRange(reusing.TakeRecords(records).Select(Told));
        }
        fresh.Dispose();
        Equal(string.Join("\n", kept.Select(Told)), string.Join("\n", told));
        var first = kept.First(record => record.Text != record.Line);
        Equal((Encoding.UTF8.GetString(first.TextUtf8), Encoding.UTF8.GetString(first.LineUtf8)), (first.Text, first.Line));

        var stale = records[0];
        long before = GC.GetAllocatedBytesForCurrentThread();
        reusing.Run(20);
        reusing.TakeRecords(records);
        Equal((GC.GetAllocatedBytesForCurrentThread() - before, records.Count > 0), (0L, true));
        Throws<InvalidOperationException>(() => _ = stale.Text);
        Throws<ArgumentOutOfRangeException>(() => _ = records[records.Count]);
    }

    static void ArgumentsArriveAsTheyWere()
    {
        using var world = Start(0);
        var titles = new[] { "it's {Name} \\ \"x\" '), 1", "a\nb\t\u0007}", "", null };
        foreach (var (title, luck) in titles.SelectMany(title => new[] { -1.5, 3.0, 1.25e-9, 6e22 }.Select(luck => (title, luck))))
        {
            world.Call("honour", First, title, -3, luck, new Code("40%"), new Code("Trade.Pilot"), true);
            Equal((world.Get(First, "epithet").AsString() ?? "", world.Get(First, "luck").AsDouble()), (title ?? "", luck));
        }
        Equal((world.Get(First, "health").AsDouble(), world.Get(First, "trade").AsString()), (40.0, "Pilot"));
        Throws<ArgumentException>(() => world.Call("divide", double.NaN));
        Equal(Refusal(() => world.Call("conquer")), "bad-call");
    }

    static void AWorldIsReadWatchedAndDrawnFrom()
    {
        using var world = Start(0, keepHistory: true);
        Equal(string.Join(" ", world.Types().Concat(world.Properties("Ship"))), "Time Ship Sailor Plot name afloat master");
        world.Watch("Ship", "Sailor.name");
        var name = world.Get(First, "name").AsString();
        world.Call("rename", First, "Kit");
        var change = world.TakeChanges().Single();
        Equal((change.Edit, change.Year, change.Entity, change.Property), (Edit.Set, 700L, First, "name"));
        Equal((change.Before.AsString(), change.After.AsString()), (name, "Kit"));
        world.Run(20);
        var built = world.TakeChanges().Where(it => it.Edit == Edit.Created).Select(it => it.Entity).ToList();
        Equal((built.Count, built.SequenceEqual(world.Entities("Ship"))), (8, true));
        Equal(world.Query(Sailors).AsLong(), world.Entities("Sailor").Count());
        Equal(world.Query("each Sailor $s: (name = 'Kit')").AsList().Single().AsEntity(), First);
        Equal(world.Draw("Toast", ("s", First)).StartsWith("To Kit, and "), true);
    }

    static void ARestoredWorldGoesOnTheSame()
    {
        using var world = Start(30);
        world.Call("sign_on");
        world.Draw("Name");
        world.TakeRecords();
        var save = world.Save();
        using var restored = World.Restore(save, new LoadOptions { Queries = { Sailors } });
        world.Run(50);
        restored.Run(50);
        Equal((Lines(restored), restored.Year, restored.Draw("Name")), (Lines(world), 780L, world.Draw("Name")));
        Equal(Refusal(() => World.Restore(save[..^1])), "save-truncated");
        Equal(Refusal(() => World.Restore(new byte[0])), "save-truncated");
    }

    static byte[] Saved(ulong years)
    {
        using var story = new Story(SourceFile.Read("tests/embedding/patch/first.moi"));
        using var world = new World(story, 7);
        world.Run(years);
        return world.Save();
    }

    static void ASaveGoesOnUnderAnotherStorySeedAndParam()
    {
        var (save, patch) = (Saved(2), SourceFile.Read("tests/embedding/patch/second.moi"));
        Equal(Refusal(() => Story.FromSave(save, patch)), "pending-block");
        var options = new LoadOptions { Params = { ["toll"] = "9" }, DropPending = { "omen" } };
        using var story = Story.FromSave(save, patch, options);
        var renamed = story.Adjustments.Single(it => it.Change == "renamed");
        Equal((renamed.Kind, renamed.Name, renamed.Message.Contains("size")), ("property", "Town.people", true));
        using World same = World.Resume(story), other = World.Resume(story, seed: 8, retell: true);
        same.Run();
        other.Run();
        const string Future = "3 2: A plague comes\n4 3: Åby 3 is founded, and asks 9";
        Equal((Lines(same), Lines(other)), (Future, "1 1: Åby 1 rises, and asks 1\n2 2: Åby 2 rises, and asks 1\n" + Future));
        bool Agree(string query) => same.Query(query).AsLong() == other.Query(query).AsLong();
        Equal((Agree("Town:2.people"), Agree("Town:3.people")), (true, false));

        var context = new AssetImportContext { assetPath = "tests/embedding/patch/second.moi" };
        new StoryImporter().OnImportAsset(context);
        Equal(((StoryAsset)context.Main).LoadFor(save, options).Adjustments.Count, story.Adjustments.Count);
        Equal(Story.FromSave(File.ReadAllBytes("tests/embedding/version-1.moisave")).Adjustments.Count, 0);
        Throws<OperationCanceledException>(() => World.Restore(save, token: new CancellationToken(true)));
    }

    static void ASaveIsRewoundAndAmended()
    {
        var save = Saves.Rewind(Saved(9), 3);
        Equal(save.SequenceEqual(Saved(3)), true);
        Equal((Refusal(() => Saves.Rewind(save, 4)), Refusal(() => Saves.Amend(save, new[] { Amendment.Hide(4) }))), ("bad-year", "bad-amendment"));
        save = Saves.Amend(save, new[]
        {
            Amendment.Rename(new Entity("Town", 1), "Elmet"), Amendment.Reword(2, "All is {quiet}"), Amendment.Replace("asks", "takes"),
            Amendment.Hide(2), Amendment.Hide(3), Amendment.Reveal(3),
        });
        using var world = World.Resume(Story.FromSave(save), retell: true);
        Equal(string.Join("|", world.TakeRecords().Select(it => $"{it.Text} {it.IsSecret}")),
            "Elmet rises, and takes 1 False|All is {quiet} True|Åby 3 rises, and takes 1 False");
    }

    static void AWorldRunsByDaysAndDatesItsRecords()
    {
        using var story = new Story(new SourceFile("days.moi", @"@calendar(2, 3) enum Moon { Wolf, Åsk }
            @date('{day}\n{month}{era}') singleton Time { @secret prop era: number }
            @frequency(1, EveryXDay, 1) event dawn { record('dawn') }"));
        using var world = new World(story, 1);
        world.RunDays(4);
        var (today, records) = (world.Today, world.TakeRecords());
        Equal((today.Year, today.Month, today.MonthName, today.Day, today.DayOfYear, today.DaysInYear, today.Elapsed), (1L, 2, "Åsk", 2, 4, 5, 8L));
        Equal((records[2].Date, records[2].PublicDate, records[3].ToString()), ("1\nÅsk0", "1", "2 Åsk0: dawn"));

        using var years = new Story(new SourceFile("years.moi", "@start event dawn { set #Time.year = -5\n record('dawn') }"));
        using var plain = new World(years, 1);
        Throws<MoiraiException>(() => plain.RunDays());
        plain.Run();
        Equal(plain.TakeRecords(records)[0].Date, "-5");
    }

    static void WhatIsPreparedTakesValuesAndMakesNoGarbage()
    {
        using var story = new Story(SourceFile.Read("tests/embedding/typed.moi"));
        using var world = new World(story, 1);
        using PreparedCall enlist = new(story, "enlist"), train = new(story, "train");
        using var strongest = new PreparedQuery(story, "if $p.might > $least { $p } else { $p.lord }", ("p", "Person"), ("least", "float"));
        using var hail = new PreparedDraw(story, "Hail", ("who", "string"), ("p", "Person"));
        Entity tom = new("Person", 1), recruit = new("Person", 2);
        var called = world.CallWith(enlist, "雪 {x}", tom, 2.5, "Man at arms", true);
        Equal((called.Completed, called.Created.Single()), (true, recruit));
        Equal(world.CallWith(enlist, "Tom", null, 1, null, true).Completed, false);
        Equal((world.AskWith(strongest, recruit, 2).AsEntity(), world.AskWith(strongest, recruit, 2.5f).AsEntity()), (recruit, tom));
        Equal(world.DrawWith(hail, "Person:1", recruit), "Person:1 hails 雪 {x}, a Man at arms");
        Equal((Refusal(() => world.CallWith(train, "Tom")), Refusal(() => new PreparedCall(story, "enlst"))), ("bad-value", "bad-call"));

        var (one, two, records) = (new Argument[] { recruit }, new Argument[] { recruit, 9 }, new Records());
        long Frame()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            world.CallWith(train, one);
            world.AskWith(strongest, two);
            world.TakeRecords(records);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Frame();
        Equal((Frame(), records.Count, world.Get(recruit, "might").AsDouble()), (0L, 1, 4.5));
        train.Dispose();
        Throws<ObjectDisposedException>(() => world.CallWith(train, one));
    }

    static World Live(bool keepHistory = false) => new(new Story(SourceFile.Read("tests/embedding/live.moi")), 1, keepHistory);

    static void AWorldRunsInSlicesAsksTheGameAndSurvivesFaults()
    {
        using var world = Live();
        var (answers, faults, slices) = (new Queue<Argument?>(new Argument?[] { 13, null, "dear", 23 }), new List<string>(), 0);
        Throws<ArgumentException>(() => world.Supply("prize", _ => 1));
        world.Supply("price", arguments => arguments[0].AsString() == "grain" ? answers.Dequeue() : 0);
        world.Warned += fault => faults.Add(fault.Code);
        world.SurviveFaults();
        world.QueueYears(4);
        GC.Collect();
        Equal((world.RunSlice(50), world.IsPaused, Refusal(() => world.Call("trade")), Refusal(() => world.QueueDays())), (false, true, "paused", "no-calendar"));
        while (!world.RunSlice(50)) slices++;
        var records = world.TakeRecords();
        Equal((slices > 10, string.Join(" ", faults), records.Count), (true, "division-by-zero bad-answer", 2));
        Equal(string.Join(" ", records.Select(it => string.Concat(it.GetArguments()))), "[good, grain][price, 11] [good, grain][price, 23]");

        world.Supply("price", _ => world.Year);
        Throws<InvalidOperationException>(() => world.Run());
        world.Supply("price", null);
        world.KeepYears(2);
        Equal((world.Year, string.Concat(world.Why(1).Causes), world.Why(3).Text.Contains("sells at 24")), (5L, "(2, sell)(2, trade)", true));
        world.QueueYears(ulong.MaxValue);
        Throws<OperationCanceledException>(() => world.RunSlice(ulong.MaxValue, new CancellationTokenSource(20).Token));
        world.RunSlice(20000);
        world.ClearQueue();
        Equal(world.RunSlice(20000), true);
        Throws<ArgumentException>(() => world.Why(1));
        Equal(World.Restore(world.Save()).Year, world.Year);
    }

    static void AGameCreatesAndSetsEntities()
    {
        using var world = Live(keepHistory: true);
        string[] keys = { "x", "y", "ground" }, more = { "height", "near" };
        var tiles = world.Create("Tile", 2, keys, 0, 0, "Grass", 1, 0, "Deep Water").Created;
        world.Set(tiles, more, 2.5, null, -1, Argument.Set(tiles[1], tiles[0]));
        Equal((world.Get(tiles[1], "near").ToString(), world.Get(tiles[0], "height").AsDouble()), ("[Tile:2, Tile:1]", 2.5));
        Equal(string.Join("|", world.RecordsOf(tiles[1]).Select(it => it.Text)), "Tile 2 is a spring|Tile 2 floods to 0.12");
        Equal((Refusal(() => world.Create("Tile", 1, keys, 0, 0, null)), world.TakeRecords().Count), ("duplicate-key", 2));
        Throws<ArgumentException>(() => world.Create("Tile", 2, keys, 0, 0, null));
        Throws<ArgumentException>(() => world.Set(new[] { tiles[0], new Entity("Market", 1) }, new string[0]));
    }

    static void AGameHearsOfTalesAndTheOpenOnesSurviveASave()
    {
        static string Brief(IEnumerable<Tale> tales) => string.Join(", ", tales.Select(it => $"{it.Turn} {it}{(it.IsSecret ? "!" : "")}"));
        var (odo, wulf, ada) = (new Entity("Person", 1), new Entity("Person", 2), new Entity("Person", 3));
        using var story = new Story(SourceFile.Read("tests/embedding/feud.moi"));
        Equal(Refusal(new World(story, 1).WatchTales), "bad-watch");
        using var first = new World(story, 1, keepHistory: true);
        first.WatchTales();
        first.Run(3);
        first.Call("slay", wulf, odo);
        var open = first.OpenTales().Single();
        Equal((Brief(first.TakeTaleNews()), first.TakeTaleNews().Length), ("Opened Ödo lies unavenged", 0));

        using var world = World.Restore(first.Save(), keepHistory: true);
        world.WatchTales();
        Equal(world.OpenTales().Single().Id, open.Id);
        world.Run(5);
        world.Call("slay", ada, wulf);
        var news = world.TakeTaleNews();
        var (ended, link) = (news[0], news[0].Links[1]);
        Equal(Brief(news), "Ended Ödo is avenged by Ada, Opened Wulf lies unavenged");
        Equal((ended.Id, ended.Shape, ended.From, ended.To, ended.Roles["avenger"].AsEntity()), (open.Id, "revenge", 3L, 8L, ada));
        Equal((ended.Title.Substring(link.Start, link.Length), link.Entity), ("Ada", ada));
        Equal(string.Join(", ", world.RecordsById(ended.RecordIds)), "3: Wulf kills Ödo, 8: Ada kills Wulf");
        Equal(world.RecordsById(Array.Empty<ulong>()).Count, 0);
        Throws<ArgumentException>(() => world.RecordsById(new ulong[] { 3 }));
        world.Run(21);
        world.Call("poison", odo, ada);
        Equal(Brief(world.TakeTaleNews()), "Dropped Wulf lies unavenged, Opened Ada lies unavenged!");
    }

    static void ASteadyFrameMakesNoGarbage()
    {
        using var story = new Story(new SourceFile("s", @"entity Ant { prop food: number }
            @host function find($a: Ant, $least: number): number { 0 }
            @start event hatch { create Ant $a }
            @frequency(9, EveryXYear, 1) event forage { pick Ant $a
                eat($a, 'seeds', find($a, 2)) }
            event eat($a: Ant, $what: string, $n: number) { record('{$a} eats {$n} {$what}') }"));
        using var world = new World(story, 1, keepHistory: true);
        var (records, ants, keys, values) = (new Records(), new[] { new Entity("Ant", 1) }, new[] { "food" }, new Argument[] { 3 });
        world.Supply("find", arguments => arguments[0].AsEntity().Id + arguments[1].AsLong());
        long Frames()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            world.Set(ants, keys, values);
            world.QueueYears();
            while (!world.RunSlice(20)) { }
            world.TakeRecords(records);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Frames();
        Equal((Frames(), records.Count, records[8].Text, records[8].GetArguments()["a"].AsEntity()), (0L, 9, "Ant 1 eats 3 seeds", ants[0]));
    }

    static void AFaultOrATokenStopsAWorld()
    {
        using var world = Start(1);
        var logs = new List<string>();
        world.Logged += logs.Add;
        Equal(Throws<MoiraiException>(() => world.Call("divide", 0)).IsFault, false);
        world.Call("divide", 4);
        world.TakeRecords();
        Equal(logs.Last(), "dividing by 4");

        using var faulty = new World(new Story(new SourceFile("s", "@start event e { record('{1 / #Time.year}') }")), 0);
        Equal((Throws<MoiraiException>(() => faulty.Run()).IsFault, Refusal(() => faulty.Save())), (true, "cannot-save"));

        using var endless = new World(new Story(new SourceFile("s", "")), 0);
        Throws<OperationCanceledException>(() => endless.Run(1, new CancellationToken(true)));
        endless.Run(1);
        Throws<OperationCanceledException>(() => endless.Run(ulong.MaxValue, new CancellationTokenSource(20).Token));
    }

    static void ThreadsShareAStoryAndHandlesOutliveIt()
    {
        using var story = Load();
        var histories = new string[8];
        Parallel.For(0, histories.Length, at =>
        {
            var world = new World(story, 5);
            world.Run(100);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            histories[at] = Lines(world);
        });
        Equal((histories.Distinct().Count(), histories[0].Length > 1000), (1, true));
    }

    static void AnImportedAssetRunsInTheSample()
    {
        var context = new AssetImportContext { assetPath = Port };
        new StoryImporter().OnImportAsset(context);
        Equal((context.Dependencies.Single(), context.Reports.Count), ("tests/embedding/world/names.moi", 0));
        var sample = new Chronicle { story = (StoryAsset)context.Main };
        foreach (var message in new[] { "Start", "Update", "OnDestroy" })
            typeof(Chronicle).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(sample, null);
        Equal(UnityEngine.Debug.Lines[4].StartsWith("700: The port opens"), true);
        context = new AssetImportContext { assetPath = "Cargo.toml" };
        new StoryImporter().OnImportAsset(context);
        Equal(context.Reports[0].StartsWith("Cargo.toml(1,1): "), true);
    }
}
