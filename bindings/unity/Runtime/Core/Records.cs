using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text;

namespace Moirai
{
    /// <summary>The chars of a record's text that stand for an entity.</summary>
    public readonly struct Link
    {
        public int Start { get; }
        public int Length { get; }
        public Entity Entity { get; }

        internal Link(int start, int length, Entity entity) => (Start, Length, Entity) = (start, length, entity);
    }

    /// <summary>A sentence of the history. It can be read until its <see cref="Records"/> are filled again.</summary>
    public readonly struct Record
    {
        readonly Records all;
        readonly int place, filling;

        internal Record(Records all, int place) => (this.all, this.place, filling) = (all, place, all.Filling);

        ref Records.Fields Item
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                if (filling != all.Filling) throw new InvalidOperationException("Later records have taken this one's place.");
                return ref all.Items[place];
            }
        }

        /// <summary>Its number in the history, from 1.</summary>
        public ulong Id => Item.Id;
        public long Year => Item.Year;
        /// <summary>As the story's <c>@date</c> printed it, or else the year.</summary>
        public string Date => DateText(0);
        /// <summary>The date for players: the year, if the <c>@date</c> reads a secret.</summary>
        public string PublicDate => DateText(2);
        /// <summary>0 is noise, 1 is usual, and higher is a turning point.</summary>
        public double Weight => Item.Weight;
        /// <summary>Whether it is tagged <c>secret</c>, or prints a secret entity or property.</summary>
        public bool IsSecret => Item.IsSecret;
        /// <summary>The event or trigger that made it.</summary>
        public string Rule => all.Names[Item.Origin].Text;
        public IReadOnlyList<string> Tags => all.Names[Item.Origin].Tags;
        /// <summary>A new string each time.</summary>
        public string Text => Encoding.UTF8.GetString(all.Bytes, Item.Text, Item.TextLength);
        /// <summary>The text with no line breaks or control characters, as <c>moirai run</c> prints it.</summary>
        public string Line => Encoding.UTF8.GetString(all.Bytes, Item.Line, Item.LineLength);
        /// <summary><see cref="Text"/>, with no string made.</summary>
        public ArraySegment<byte> TextUtf8 => new ArraySegment<byte>(all.Bytes, Item.Text, Item.TextLength);
        /// <summary><see cref="Line"/>, with no string made.</summary>
        public ArraySegment<byte> LineUtf8 => new ArraySegment<byte>(all.Bytes, Item.Line, Item.LineLength);

        /// <summary>The links in <see cref="Text"/>, in the order of their starts. One may lie inside another.</summary>
        public Link[] GetLinks()
        {
            var links = new Link[Item.LinkCount];
            for (int at = 0, passed = 0, chars = 0; at < links.Length; at++)
            {
                var link = all.Links[Item.FirstLink + at];
                chars += Encoding.UTF8.GetCharCount(all.Bytes, Item.Text + passed, link.Start - passed);
                passed = link.Start;
                int length = Encoding.UTF8.GetCharCount(all.Bytes, Item.Text + passed, link.End - passed);
                links[at] = new Link(chars, length, new Entity(all.Names[link.Type].Text, link.Id));
            }
            return links;
        }

        /// <summary>What the event that made it was called with, by name. A trigger and a schedule block have none. They
        /// may be secret even where the record is not, so keep them from players.</summary>
        public IReadOnlyDictionary<string, Value> GetArguments()
        {
            var arguments = new Dictionary<string, Value>();
            for (int at = Item.FirstArgument; at < Item.FirstArgument + Item.ArgumentCount; at++)
            {
                var it = all.Arguments[at];
                var text = it.Kind == ValueKind.Entity ? all.Names[it.Text].Text : Encoding.UTF8.GetString(all.ArgumentBytes, it.Text, it.Length);
                arguments[all.Names[it.Name].Text] = new Value(it.Kind, it.Number, it.Real, text);
            }
            return arguments;
        }

        string DateText(int form)
        {
            long year = Year;
            if (!all.HasDates) return year.ToString(CultureInfo.InvariantCulture);
            int at = Records.DateForms * place + form, start = all.DateEnds[at];
            return Encoding.UTF8.GetString(all.DateBytes, start, all.DateEnds[at + 1] - start);
        }

        public override string ToString() => DateText(1) + ": " + Line;
    }

    /// <summary>Records that a world has made, in order. They outlive it.</summary>
    public sealed unsafe class Records : IReadOnlyList<Record>
    {
        internal struct Fields
        {
            public ulong Id;
            public long Year;
            public double Weight;
            public int Origin, Text, TextLength, Line, LineLength, FirstLink, LinkCount, FirstArgument, ArgumentCount;
            public bool IsSecret;
        }

        /// <summary>A link that counts bytes, since only a text that is read is decoded.</summary>
        internal struct RawLink
        {
            public int Start, End, Type;
            public uint Id;
        }

        /// <summary>Its text is in <see cref="ArgumentBytes"/>, or for an entity the number of its type's name.</summary>
        internal struct RawArgument
        {
            public ValueKind Kind;
            public int Name, Text, Length;
            public long Number;
            public double Real;
        }

        /// <summary>.NET's AggressiveOptimization, without which a short run ends before it is optimised. Unity ignores it.</summary>
        const MethodImplOptions OptimiseAtOnce = (MethodImplOptions)512;

        internal Fields[] Items = new Fields[0];
        internal byte[] Bytes = new byte[1];
        internal RawLink[] Links = new RawLink[0];
        /// <summary>A date's text, line and public text stand one after another. Their ends follow a 0.</summary>
        internal const int DateForms = 3;
        internal byte[] DateBytes = new byte[1];
        internal int[] DateEnds = new int[1];
        internal RawArgument[] Arguments = new RawArgument[0];
        internal byte[] ArgumentBytes = new byte[1];
        internal Names Names;
        internal int Filling;

        public int Count { get; private set; }
        /// <summary>Whether a <c>@date</c> printed the date of any. If not, each one's is its year.</summary>
        public bool HasDates { get; private set; }
        public Record this[int at] => (uint)at < (uint)Count ? new Record(this, at) : throw new ArgumentOutOfRangeException(nameof(at));

        public IEnumerator<Record> GetEnumerator()
        {
            for (int at = 0; at < Count; at++) yield return this[at];
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>An array that grows at least doubles, so that one which is used again soon stops growing.</summary>
        static int Room(long needed, int now) => Math.Max(checked((int)needed), now < 1 << 28 ? 2 * now : 0);

        void Reserve(int items, long bytes, long links)
        {
            if (Items.Length < items) Items = new Fields[Room(items, Items.Length)];
            if (Bytes.Length < bytes) Bytes = new byte[Room(bytes, Bytes.Length)];
            if (Links.Length < links) Links = new RawLink[Room(links, Links.Length)];
        }

        [MethodImpl(OptimiseAtOnce)]
        internal void Fill(Native.Record* first, int count, Names names)
        {
            long bytes = 0, linkCount = 0;
            for (var record = first; record < first + count; record++)
            {
                bytes += (long)record->Text.Length + (record->Line.Bytes == record->Text.Bytes ? 0 : (long)record->Line.Length);
                linkCount += (long)record->LinkCount;
            }
            Filling++;
            Count = 0;
            Names = names;
            Reserve(count, bytes, linkCount);
            int used = 0, links = 0;
            fixed (byte* copy = Bytes)
                for (int at = 0; at < count; at++)
                {
                    var record = first + at;
                    ref var item = ref Items[at];
                    item.Id = record->Id;
                    item.Year = record->Year;
                    item.Weight = record->Weight;
                    item.IsSecret = record->IsSecret != 0;
                    item.Origin = names.Of(record->Origin);
                    item.Text = item.Line = used;
                    used += item.TextLength = item.LineLength = Copy(&record->Text, copy + used);
                    if (record->Line.Bytes != record->Text.Bytes)
                    {
                        item.Line = used;
                        used += item.LineLength = Copy(&record->Line, copy + used);
                    }
                    item.ArgumentCount = 0;
                    item.FirstLink = links;
                    item.LinkCount = (int)record->LinkCount;
                    for (var link = record->Links; link < record->Links + record->LinkCount; link++)
                        Links[links++] = new RawLink { Start = (int)link->Start, End = (int)link->End, Type = names.Of(&link->Entity.TypeName), Id = link->Entity.Id };
                }
            Count = count;
        }

        internal void FillDates(Native.Date* dates, int count)
        {
            HasDates = count > 0;
            var texts = (Native.Text*)dates;
            long forms = (long)DateForms * count, bytes = 0;
            for (long at = 0; at < forms; at++) bytes += (long)texts[at].Length;
            if (DateEnds.Length <= forms) DateEnds = new int[Room(forms + 1, DateEnds.Length)];
            if (DateBytes.Length < bytes) DateBytes = new byte[Room(bytes, DateBytes.Length)];
            fixed (byte* copy = DateBytes)
                for (int at = 0; at < forms; at++) DateEnds[at + 1] = DateEnds[at] + Copy(texts + at, copy + DateEnds[at]);
        }

        internal void FillArguments(Native.Argument* arguments, int count)
        {
            long bytes = 0;
            for (int at = 0; at < count; at++) bytes += (long)arguments[at].Value.Text.Length;
            if (Arguments.Length < count) Arguments = new RawArgument[Room(count, Arguments.Length)];
            if (ArgumentBytes.Length < bytes) ArgumentBytes = new byte[Room(bytes, ArgumentBytes.Length)];
            fixed (byte* copy = ArgumentBytes)
                for (int at = 0, used = 0; at < count; at++)
                {
                    var value = &arguments[at].Value;
                    ref var item = ref Items[(int)arguments[at].Record];
                    if (item.ArgumentCount++ == 0) item.FirstArgument = at;
                    ref var raw = ref Arguments[at];
                    raw = new RawArgument { Kind = value->Kind, Name = Names.Of(&arguments[at].Name), Text = used, Number = value->Number, Real = value->Real };
                    if (raw.Kind == ValueKind.Entity) raw.Text = Names.Of(&value->Text);
                    else used += raw.Length = Copy(&value->Text, copy + used);
                }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static int Copy(Native.Text* text, byte* to)
        {
            Buffer.MemoryCopy(text->Bytes, to, (ulong)text->Length, (ulong)text->Length);
            return (int)text->Length;
        }
    }
}
