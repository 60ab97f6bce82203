using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Moirai
{
    /// <summary>One way in which a story differs from the one that a world was saved under.</summary>
    public sealed unsafe class Adjustment
    {
        /// <summary>added, edited, renamed, converted, removed, returned, starts, moved or dropped.</summary>
        public string Change { get; }
        /// <summary>type, property, enum, value, event, trigger, function, table, param or block.</summary>
        public string Kind { get; }
        /// <summary>As in <c>Person.alive</c>. A pending block goes by its rule.</summary>
        public string Name { get; }
        /// <summary>All of that as a sentence.</summary>
        public string Message { get; }

        Adjustment(Native.Adjustment* it) =>
            (Change, Kind, Name, Message) = (it->Change.ToString(), it->Kind.ToString(), it->Name.ToString(), it->Message.ToString());

        internal static Adjustment[] All(StoryHandle story)
        {
            Native.Adjustment* first;
            nuint count;
            Native.Check(Native.moirai_story_adjustments(story, &first, &count));
            var all = new Adjustment[(int)count];
            for (int at = 0; at < all.Length; at++) all[at] = new Adjustment(first + at);
            GC.KeepAlive(story);
            return all;
        }

        public override string ToString() => Message;
    }

    /// <summary>One change to how a past reads. A record goes by its id.</summary>
    public sealed unsafe class Amendment
    {
        enum Kind { Rename, Reword, Replace, Hide, Reveal }

        readonly Kind kind;
        readonly ulong record;
        readonly string subject, text;

        Amendment(Kind kind, ulong record, string subject, string text) =>
            (this.kind, this.record, this.subject, this.text) = (kind, record, subject, text);

        /// <summary>An entity has always had this name in place of its present one.</summary>
        public static Amendment Rename(Entity entity, string name) => new Amendment(Kind.Rename, 0, entity.ToString(), name);
        /// <summary>A record has another text.</summary>
        public static Amendment Reword(ulong record, string text) => new Amendment(Kind.Reword, record, "", text);
        /// <summary>One text stands for another in every record so far.</summary>
        public static Amendment Replace(string old, string text) => new Amendment(Kind.Replace, 0, old, text);
        /// <summary>A record is secret.</summary>
        public static Amendment Hide(ulong record) => new Amendment(Kind.Hide, record, "", "");
        /// <summary>A record is public.</summary>
        public static Amendment Reveal(ulong record) => new Amendment(Kind.Reveal, record, "", "");

        internal Native.Amendment ToNative(Utf8 utf8) =>
            new Native.Amendment { Kind = (int)kind, Record = record, Subject = utf8.Of(subject, "old"), Text = utf8.Of(text, nameof(text)) };
    }

    /// <summary>Makes one save from another.</summary>
    public static unsafe class Saves
    {
        /// <summary>The save as it would have been at the end of a year. It may run the years since the last edit before then.</summary>
        public static byte[] Rewind(byte[] save, long year, Limits limits = default, CancellationToken token = default)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            using var cancel = CancelHandle.New();
            using var obeying = cancel.Obey(token);
            Native.Save made;
            fixed (byte* bytes = save) Native.Check(Native.moirai_save_rewind(bytes, (nuint)save.Length, year, &limits, cancel, &made));
            return Take(&made);
        }

        /// <summary>The save with its past amended. Each amendment is to the past as those before it have left it.</summary>
        public static byte[] Amend(byte[] save, IEnumerable<Amendment> amendments, Limits limits = default, CancellationToken token = default)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            if (amendments == null) throw new ArgumentNullException(nameof(amendments));
            using var utf8 = new Utf8();
            var all = amendments.Select(it => (it ?? throw new ArgumentNullException(nameof(amendments))).ToNative(utf8)).ToArray();
            using var cancel = CancelHandle.New();
            using var obeying = cancel.Obey(token);
            Native.Save made;
            fixed (byte* bytes = save)
            fixed (Native.Amendment* first = all)
                Native.Check(Native.moirai_save_amend(bytes, (nuint)save.Length, first, (nuint)all.Length, &limits, cancel, &made));
            return Take(&made);
        }

        static byte[] Take(Native.Save* save)
        {
            try
            {
                return Native.Copy(save->Bytes, save->Length);
            }
            finally
            {
                Native.moirai_save_free(save);
            }
        }
    }
}
