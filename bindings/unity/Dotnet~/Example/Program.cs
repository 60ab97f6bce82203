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
using var output = new Printer();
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
            output.Print(world.TakeRecords(records));
        }
    }
    return 0;
}
catch (Exception error) when (error is MoiraiException or IOException or ArgumentException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

// Gathers output, since a call to a stream for each piece would cost more than reading the record.
sealed class Printer : IDisposable
{
    readonly Stream output = Console.OpenStandardOutput();
    readonly byte[] buffer = new byte[1 << 16];
    int used;

    public void Print(Records records)
    {
        byte[] prefix = Array.Empty<byte>();
        long year = 0;
        for (int at = 0; at < records.Count; at++)
        {
            var record = records[at];
            if (!records.HasDates && (at == 0 || record.Year != year))
            {
                year = record.Year;
                prefix = Encoding.UTF8.GetBytes(year.ToString(CultureInfo.InvariantCulture) + ": ");
            }
            ReadOnlySpan<byte> line = records.HasDates ? Encoding.UTF8.GetBytes(record.ToString()) : record.LineUtf8.AsSpan();
            if (prefix.Length + line.Length >= buffer.Length - used) Flush();
            prefix.CopyTo(buffer.AsSpan(used));
            used += prefix.Length;
            if (line.Length < buffer.Length - used)
            {
                line.CopyTo(buffer.AsSpan(used));
                used += line.Length;
            }
            else
            {
                Flush();
                output.Write(line);
            }
            buffer[used++] = (byte)'\n';
        }
    }

    void Flush()
    {
        output.Write(buffer, 0, used);
        used = 0;
    }

    public void Dispose() => Flush();
}
