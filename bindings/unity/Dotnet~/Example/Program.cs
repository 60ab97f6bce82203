// Steps a world year by year, and prints its history as `moirai run` does.
using System;
using System.Globalization;
using System.IO;
using System.Text;
using Moirai;

if (args.Length != 3 || !ulong.TryParse(args[2], out var years))
{
    Console.Error.WriteLine("usage: Example STORY SEED YEARS");
    return 2;
}
using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false), 1 << 16);
try
{
    using var story = new Story(SourceFile.Read(args[0]), new LoadOptions { Importer = SourceFile.ReadBeside });
    using var world = new World(story, Story.Seed(args[1]));
    var records = new Records();
    // A run of no years is the start.
    for (ulong step = 0; step <= years; step++)
    {
        try
        {
            world.Run(Math.Min(step, 1));
        }
        finally
        {
            Print(world.TakeRecords(records), output);
        }
    }
    return 0;
}
catch (Exception error) when (error is MoiraiException or IOException or ArgumentException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

static void Print(Records records, TextWriter output)
{
    string year = null;
    for (int at = 0; at < records.Count; at++)
    {
        var record = records[at];
        if (at == 0 || record.Year != records[at - 1].Year) year = record.Year.ToString(CultureInfo.InvariantCulture) + ": ";
        var line = record.LineChars;
        output.Write(year);
        output.Write(line.Array, line.Offset, line.Count);
        output.Write('\n');
    }
}
