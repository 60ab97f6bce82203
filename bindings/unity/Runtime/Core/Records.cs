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
        /// <summary>0 is noise, 1 is usual, and higher is a turning point.</summary>
        public double Weight => Item.Weight;
        /// <summary>Whether it is tagged <c>secret</c>, or prints a secret entity or property.</summary>
        public bool IsSecret => Item.IsSecret;
        /// <summary>The event or trigger that made it.</summary>
        public string Rule => Item.Origin.Rule;
        public IReadOnlyList<string> Tags => Item.Origin.Tags;
        /// <summary>In the order of their starts. One may lie inside another.</summary>
        public ArraySegment<Link> Links => new ArraySegment<Link>(all.Links, Item.FirstLink, Item.LinkCount);
        /// <summary>A new string each time.</summary>
        public string Text => new string(all.Chars, Item.Text, Item.TextLength);
        /// <summary>The text with no line breaks or control characters, as <c>moirai run</c> prints it.</summary>
        public string Line => new string(all.Chars, Item.Line, Item.LineLength);
        /// <summary><see cref="Text"/>, with no string made.</summary>
        public ArraySegment<char> TextChars => new ArraySegment<char>(all.Chars, Item.Text, Item.TextLength);
        /// <summary><see cref="Line"/>, with no string made.</summary>
        public ArraySegment<char> LineChars => new ArraySegment<char>(all.Chars, Item.Line, Item.LineLength);

        public override string ToString() => Year.ToString(CultureInfo.InvariantCulture) + ": " + Line;
    }

    /// <summary>Records that a world has made, in order. They outlive it.</summary>
    public sealed unsafe class Records : IReadOnlyList<Record>
    {
        internal sealed class Origin
        {
            public string Rule;
            public string[] Tags;
        }

        internal struct Fields
        {
            public ulong Id;
            public long Year;
            public double Weight;
            public Origin Origin;
            public int Text, TextLength, Line, LineLength, FirstLink, LinkCount;
            public bool IsSecret;
        }

        /// <summary>.NET's AggressiveOptimization, without which a short run ends before it is optimised. Unity ignores it.</summary>
        const MethodImplOptions OptimiseAtOnce = (MethodImplOptions)512;

        internal Fields[] Items = new Fields[0];
        internal char[] Chars = new char[1];
        internal Link[] Links = new Link[0];
        internal int Filling;

        public int Count { get; private set; }
        public Record this[int at] => (uint)at < (uint)Count ? new Record(this, at) : throw new ArgumentOutOfRangeException(nameof(at));

        public IEnumerator<Record> GetEnumerator()
        {
            for (int at = 0; at < Count; at++) yield return this[at];
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Makes room for a batch. No text has more chars than bytes.</summary>
        void Reserve(int items, long chars, long links)
        {
            // An array that grows at least doubles, so that one which is used again soon stops growing.
            static int Room(long needed, int now) => Math.Max(checked((int)needed), now < 1 << 28 ? 2 * now : 0);
            if (Items.Length < items) Items = new Fields[Room(items, Items.Length)];
            if (Chars.Length < chars) Chars = new char[Room(chars, Chars.Length)];
            if (Links.Length < links) Links = new Link[Room(links, Links.Length)];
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
            Reserve(count, bytes, linkCount);
            var utf8 = Encoding.UTF8;
            int used = 0, links = 0;
            fixed (char* chars = Chars)
                for (int at = 0; at < count; at++)
                {
                    var record = first + at;
                    ref var item = ref Items[at];
                    item.Id = record->Id;
                    item.Year = record->Year;
                    item.Weight = record->Weight;
                    item.IsSecret = record->IsSecret != 0;
                    item.Origin = names.Of(record->Origin);
                    byte* text = record->Text.Bytes;
                    item.Text = item.Line = used;
                    used += item.TextLength = item.LineLength = utf8.GetChars(text, (int)record->Text.Length, chars + used, Chars.Length - used);
                    if (record->Line.Bytes != text)
                    {
                        item.Line = used;
                        used += item.LineLength = utf8.GetChars(record->Line.Bytes, (int)record->Line.Length, chars + used, Chars.Length - used);
                    }
                    item.FirstLink = links;
                    item.LinkCount = (int)record->LinkCount;
                    bool ascii = item.TextLength == (int)record->Text.Length;
                    int passed = 0, before = 0;
                    for (var link = record->Links; link < record->Links + record->LinkCount; link++)
                    {
                        int start = (int)link->Start, length = (int)link->End - start;
                        before = ascii ? start : before + utf8.GetCharCount(text + passed, start - passed);
                        passed = start;
                        if (!ascii) length = utf8.GetCharCount(text + start, length);
                        Links[links++] = new Link(before, length, new Entity(names.Of(&link->Entity.TypeName), link->Entity.Id));
                    }
                }
            Count = count;
        }

        /// <summary>What lasts as long as a world, each decoded once and then known by its address.</summary>
        internal sealed class Names
        {
            readonly Dictionary<IntPtr, object> known = new Dictionary<IntPtr, object>();
            byte* lastBytes;
            string last;

            public Origin Of(Native.Origin* origin)
            {
                if (!known.TryGetValue((IntPtr)origin, out var found))
                    known[(IntPtr)origin] = found = new Origin { Rule = origin->Rule.ToString(), Tags = Native.Strings(origin->Tags, origin->TagCount) };
                return (Origin)found;
            }

            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            public string Of(Native.Text* typeName) => typeName->Bytes == lastBytes ? last : Find(typeName);

            string Find(Native.Text* text)
            {
                if (!known.TryGetValue((IntPtr)text->Bytes, out var found)) known[(IntPtr)text->Bytes] = found = text->ToString();
                lastBytes = text->Bytes;
                return last = (string)found;
            }
        }
    }
}
