// benches/frame.rs through C#, on Linux. bindings/frame runs it, in the repository's root.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Moirai;

static class Program
{
    const int Steps = 2000, Side = 256, ThreadTime = 3;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, [Out] long[] now);
    static readonly long[] now = new long[2];

    static double Micros() => clock_gettime(ThreadTime, now) == 0 ? now[0] * 1e6 + now[1] / 1e3 : throw new PlatformNotSupportedException();

    static void Main()
    {
        Frame("realm", new LoadOptions { Importer = SourceFile.ReadBeside });
        Frame("nation", new LoadOptions { Params = { ["people"] = "100000" } });
    }

    static void Frame(string name, LoadOptions options)
    {
        var path = $"stories/{name}.moi";
        using var story = new Story(new SourceFile(path, File.ReadAllText(path) + File.ReadAllText("benches/frame.moi")), options);
        using var world = new World(story, 42, keepHistory: true);
        world.Run(450);
        world.QueueYears(50);
        var slices = new List<double>();
        for (bool done = false; !done;)
        {
            double begun = Micros();
            done = world.RunSlice(Steps);
            slices.Add(Micros() - begun);
        }
        slices.Sort();
        Console.WriteLine($"{name}\tslice, 99 in 100\t{slices[slices.Count * 99 / 100]:F2}\n{name}\tslice, longest\t{slices.Last():F2}");
        world.Call("arrive", "Quentin Guest");

        using PreparedCall give = new(story, "give"), visit = new(story, "visit");
        using var gifts = new PreparedQuery(story, "$g.gifts + $n", ("g", "Guest"), ("n", "number"));
        using var welcome = new PreparedDraw(story, "Welcome", ("g", "Guest"), ("who", "string"));
        var (guest, records) = (new Entity("Guest", 1), world.TakeRecords());
        Argument[] gift = { guest, 1 }, greeting = { guest, "Tom" }, visited = { default };
        var (people, told) = (world.Entities("Person").Count(), records.Count);
        var tiles = Enumerable.Range(0, Side * Side).SelectMany(at => new Argument[] { at % Side, at / Side, at / 7.0, at % 3 == 0 }).ToArray();

        Entity Deed(long at)
        {
            var person = new Entity("Person", (uint)(1 + at * 7919 % people));
            visited[0] = person;
            world.CallWith(visit, visited);
            return person;
        }

        void Time(string workName, int count, Action<long> work)
        {
            var rounds = new double[9];
            for (long round = 0, at = 0; round < rounds.Length; round++)
            {
                double begun = Micros();
                for (; at < (round + 1) * count; at++) work(at);
                rounds[round] = (Micros() - begun) / count;
            }
            Array.Sort(rounds);
            Console.WriteLine($"{name}\t{workName}\t{rounds[4]:F2}");
        }

        Time("records after a deed", 200, at => world.RecordsOf(Deed(at), records));
        Time("causes after a deed", 200, at => { Deed(at); world.Why((ulong)(1 + at * 7919 % told)); });
        Time("prepared query", 10000, _ => world.AskWith(gifts, gift));
        Time("prepared call", 10000, _ => world.CallWith(give, gift));
        Time("query as text", 500, _ => world.Query("Guest:1.gifts + 1"));
        Time("call as text", 500, _ => world.Call("give", guest, 1));
        Time("draw after a call", 5000, _ => { world.CallWith(give, gift); world.DrawWith(welcome, greeting); });
        Time("map of 256 by 256", 1, _ => world.Create("Tile", Side * Side, new[] { "x", "y", "height", "wet" }, tiles));
    }
}
