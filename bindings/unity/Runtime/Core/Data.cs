using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Moirai
{
    /// <summary>An entity of a world. It prints as <c>Person:12</c>, which is how a call or a query names it.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        public string Type { get; }
        /// <summary>From 1 within its type.</summary>
        public uint Id { get; }

        public Entity(string type, uint id) => (Type, Id) = (type, id);

        public bool Equals(Entity other) => Id == other.Id && Type == other.Type;
        public override bool Equals(object other) => other is Entity entity && Equals(entity);
        public override int GetHashCode() => (Type, Id).GetHashCode();
        public static bool operator ==(Entity a, Entity b) => a.Equals(b);
        public static bool operator !=(Entity a, Entity b) => !a.Equals(b);
        public override string ToString() => Type + ":" + Id.ToString(CultureInfo.InvariantCulture);
    }

    /// <summary>The chars of a record's text that stand for an entity.</summary>
    public readonly struct Link
    {
        public int Start { get; }
        public int Length { get; }
        public Entity Entity { get; }

        internal Link(int start, int length, Entity entity) => (Start, Length, Entity) = (start, length, entity);
    }

    /// <summary>A sentence of the history.</summary>
    public sealed class Record
    {
        internal sealed class Origin
        {
            public string Rule;
            public string[] Tags;
        }

        readonly Origin origin;

        /// <summary>Its number in the history, from 1.</summary>
        public ulong Id { get; }
        public long Year { get; }
        /// <summary>0 is noise, 1 is usual, and higher is a turning point.</summary>
        public double Weight { get; }
        public string Text { get; }
        /// <summary>The text with no line breaks or control characters, as <c>moirai run</c> prints it.</summary>
        public string Line { get; }
        /// <summary>In the order of their starts. One may lie inside another.</summary>
        public IReadOnlyList<Link> Links { get; }
        /// <summary>Whether it is tagged <c>secret</c>, or prints a secret entity or property.</summary>
        public bool IsSecret { get; }
        /// <summary>The event or trigger that made it.</summary>
        public string Rule => origin.Rule;
        public IReadOnlyList<string> Tags => origin.Tags;

        internal unsafe Record(Native.Record* record, Origin origin, World.Names names)
        {
            (Id, Year, Weight, IsSecret) = (record->Id, record->Year, record->Weight, record->IsSecret != 0);
            this.origin = origin;
            Text = record->Text.ToString();
            Line = record->Line.Bytes == record->Text.Bytes ? Text : record->Line.ToString();
            var links = record->LinkCount == 0 ? Array.Empty<Link>() : new Link[(int)record->LinkCount];
            bool ascii = Text.Length == (int)record->Text.Length;
            byte* bytes = record->Text.Bytes;
            for (int at = 0, passed = 0, chars = 0; at < links.Length; at++)
            {
                var link = record->Links + at;
                int start = (int)link->Start, length = (int)link->End - start;
                chars = ascii ? start : chars + Encoding.UTF8.GetCharCount(bytes + passed, start - passed);
                passed = start;
                if (!ascii) length = Encoding.UTF8.GetCharCount(bytes + start, length);
                links[at] = new Link(chars, length, new Entity(names.Of(link->Entity.TypeName), link->Entity.Id));
            }
            Links = links;
        }

        public override string ToString() => Year.ToString(CultureInfo.InvariantCulture) + ": " + Line;
    }

    public enum ValueKind { Null, Bool, Number, Float, Percentage, Text, Enum, Entity, List }

    /// <summary>What a property holds, or a query gives. Reading it as another kind throws.</summary>
    public readonly struct Value
    {
        readonly long number;
        readonly double real;
        readonly string text;
        readonly Value[] items;

        public ValueKind Kind { get; }
        public bool IsNull => Kind == ValueKind.Null;

        internal unsafe Value(Native.Value* value)
        {
            (Kind, number, real, text) = (value->Kind, value->Number, value->Real, value->Text.ToString());
            items = Kind == ValueKind.List ? new Value[(int)value->Count] : null;
            for (int at = 0; at < (int)value->Count; at++) items[at] = new Value(value->Items + at);
        }

        T When<T>(bool fits, T value) => fits ? value : throw new InvalidCastException($"This value is of the kind {Kind}.");

        public bool AsBool() => When(Kind == ValueKind.Bool, number != 0);
        public long AsLong() => When(Kind == ValueKind.Number, number);
        /// <summary>A number, a float, or a percentage from 0 to 100.</summary>
        public double AsDouble() => Kind == ValueKind.Number ? number : When(Kind == ValueKind.Float || Kind == ValueKind.Percentage, real);
        /// <summary>A text, an enum's value as it prints, or null.</summary>
        public string AsString() => IsNull ? null : When(Kind == ValueKind.Text || Kind == ValueKind.Enum, text);
        public Entity AsEntity() => When(Kind == ValueKind.Entity, new Entity(text, (uint)number));
        /// <summary>The members of a set, or the matches of an <c>each</c>.</summary>
        public IReadOnlyList<Value> AsList() => When(Kind == ValueKind.List, items);

        public override string ToString() => Kind switch
        {
            ValueKind.Null => "null",
            ValueKind.Bool => number != 0 ? "true" : "false",
            ValueKind.Number => number.ToString(CultureInfo.InvariantCulture),
            ValueKind.Float or ValueKind.Percentage => real.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Entity => AsEntity().ToString(),
            ValueKind.List => "[" + string.Join(", ", items) + "]",
            _ => text,
        };
    }

    /// <summary>An entity came to be, a property was set, or a set gained <c>After</c> or lost <c>Before</c>.</summary>
    public enum Edit { Created, Set, Added, Removed }

    /// <summary>Something that has happened to a watched type or property.</summary>
    public sealed class Change
    {
        public Edit Edit { get; }
        public long Year { get; }
        public Entity Entity { get; }
        /// <summary>Empty for a creation.</summary>
        public string Property { get; }
        public Value Before { get; }
        public Value After { get; }

        internal unsafe Change(Native.Change* change)
        {
            (Edit, Year, Property) = (change->Edit, change->Year, change->Property.ToString());
            Entity = new Entity(change->Entity.TypeName.ToString(), change->Entity.Id);
            (Before, After) = (new Value(&change->Before), new Value(&change->After));
        }
    }
}
