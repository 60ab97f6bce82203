using System;
using System.Collections.Generic;
using System.Globalization;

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

        /// <param name="known">Its text, if that is decoded already.</param>
        internal unsafe Value(Native.Value* value, string known = null)
        {
            (Kind, number, real, text) = (value->Kind, value->Number, value->Real, known ?? value->Text.ToString());
            items = Kind == ValueKind.List ? new Value[(int)value->Count] : null;
            for (int at = 0; at < (int)value->Count; at++) items[at] = new Value(value->Items + at);
        }

        internal Value(ValueKind kind, long number, double real, string text) =>
            (Kind, this.number, this.real, this.text, items) = (kind, number, real, text, null);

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
