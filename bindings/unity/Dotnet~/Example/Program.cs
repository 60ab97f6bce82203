// Steps a world year by year, and prints its history as `moirai run` does.
using System;
using System.IO;
using System.Text;
using Moirai;

if (args.Length != 3 || !ulong.TryParse(args[2], out var years))
{
    Console.Error.WriteLine("usage: Example STORY SEED YEARS");
    return 2;
}
using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false), 1 << 16) { NewLine = "\n" };
try
{
    using var story = new Story(SourceFile.Read(args[0]), new LoadOptions { Importer = SourceFile.ReadBeside });
    using var world = new World(story, Story.Seed(args[1]));
    // A run of no years is the start.
    for (ulong step = 0; step <= years; step++)
    {
        try
        {
            world.Run(Math.Min(step, 1));
        }
        finally
        {
            foreach (var record in world.TakeRecords()) output.WriteLine(record.ToString());
        }
    }
    return 0;
}
catch (Exception error) when (error is MoiraiException or IOException or ArgumentException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}
