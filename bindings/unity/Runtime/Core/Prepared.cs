using System;
using System.Collections.Generic;
using System.Linq;

namespace Moirai
{
    /// <summary>A value for something prepared, made without garbage from a bool, a number, a string or an entity. The
    /// default is null. A string stays text, whatever it holds, but that it may name the value of an enum.</summary>
    public readonly struct Argument
    {
        readonly ValueKind kind;
        readonly long number;
        readonly double real;
        /// <summary>Its text, the name of its type, or its members.</summary>
        readonly object held;

        Argument(ValueKind kind, long number, double real, object held) =>
            (this.kind, this.number, this.real, this.held) = (kind, number, real, held);

        /// <summary>The members of a set, for <see cref="World.Create"/> or <see cref="World.Set"/>.</summary>
        public static Argument Set(params Argument[] members) =>
            Array.Exists(members ?? oneNull, it => it.kind == ValueKind.List)
                ? throw new ArgumentException("A set cannot hold a set.", nameof(members))
                : new Argument(ValueKind.List, 0, 0, members?.Clone());

        public static implicit operator Argument(bool truth) => new Argument(ValueKind.Bool, truth ? 1 : 0, 0, null);
        public static implicit operator Argument(long number) => new Argument(ValueKind.Number, number, 0, null);
        public static implicit operator Argument(double real) => new Argument(ValueKind.Float, 0, real, null);
        public static implicit operator Argument(string text) => text == null ? default : new Argument(ValueKind.Text, 0, 0, text);
        public static implicit operator Argument(Entity entity) => new Argument(ValueKind.Entity, entity.Id, 0, entity.Type);

        static readonly Argument[] oneNull = new Argument[1];

        /// <summary>A lone null comes in place of the array.</summary>
        internal static unsafe Native.Value* ToNative(Argument[] values, Utf8 utf8, out nuint count)
        {
            values ??= oneNull;
            var all = (Native.Value*)utf8.Allocate(checked(values.Length * sizeof(Native.Value)));
            for (int at = 0; at < values.Length; at++) values[at].Write(all + at, utf8);
            count = (nuint)values.Length;
            return all;
        }

        internal unsafe void Write(Native.Value* value, Utf8 utf8)
        {
            *value = new Native.Value { Kind = kind, Number = number, Real = real };
            if (held is string text) value->Text = utf8.Shared(text);
            else if (held is Argument[] members) value->Items = ToNative(members, utf8, out value->Count);
        }
    }

    /// <summary>What a call or an edit did.</summary>
    public readonly struct Called
    {
        /// <summary>False if the event stopped, at a <c>pick</c> with no match and no <c>else</c> or at a write through null.</summary>
        public bool Completed { get; }
        /// <summary>With all that it set off: by type, and oldest first within one.</summary>
        public IReadOnlyList<Entity> Created { get; }

        internal unsafe Called(Native.Called* called, Names names)
        {
            var created = called->CreatedCount == 0 ? Array.Empty<Entity>() : new Entity[(int)called->CreatedCount];
            for (int at = 0; at < created.Length; at++)
                created[at] = new Entity(names[names.Of(&called->Created[at].TypeName)].Text, called->Created[at].Id);
            (Completed, Created) = (called->Completed != 0, created);
        }
    }

    /// <summary>Something that is checked once, and then given values in any world of its story. Threads may share it.</summary>
    public abstract unsafe class Prepared : IDisposable
    {
        internal PreparedHandle Handle;

        internal Prepared(Story story)
        {
            if (story == null) throw new ArgumentNullException(nameof(story));
        }

        internal static byte** Pairs(Utf8 utf8, (string Name, string Type)[] variables, out nuint count) =>
            utf8.Of(variables?.Select(it => it.Name + "=" + it.Type).ToArray(), nameof(variables), out count);

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>An event, for <see cref="World.CallWith"/>.</summary>
    public sealed unsafe class PreparedCall : Prepared
    {
        public PreparedCall(Story story, string eventName) : base(story)
        {
            using var utf8 = new Utf8();
            Native.Check(Native.moirai_story_prepare_call(story.Handle, utf8.Of(eventName, nameof(eventName)), out Handle));
        }
    }

    /// <summary>A query with variables, such as <c>("home", "Town")</c>, for <see cref="World.AskWith"/>.</summary>
    public sealed unsafe class PreparedQuery : Prepared
    {
        public PreparedQuery(Story story, string query, params (string Name, string Type)[] variables) : base(story)
        {
            using var utf8 = new Utf8();
            Native.Check(Native.moirai_story_prepare_query(story.Handle, utf8.Of(query, nameof(query)), Pairs(utf8, variables, out var count), count, out Handle));
        }
    }

    /// <summary>A table with variables for its parameters, guards and holes, for <see cref="World.DrawWith"/>.</summary>
    public sealed unsafe class PreparedDraw : Prepared
    {
        public PreparedDraw(Story story, string table, params (string Name, string Type)[] variables) : base(story)
        {
            using var utf8 = new Utf8();
            Native.Check(Native.moirai_story_prepare_draw(story.Handle, utf8.Of(table, nameof(table)), Pairs(utf8, variables, out var count), count, out Handle));
        }
    }
}
