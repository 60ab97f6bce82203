using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Moirai
{
    /// <summary>The day that a world has come to. Months and days count from 1.</summary>
    public readonly struct Today
    {
        public long Year { get; }
        public int Month { get; }
        public string MonthName { get; }
        public int Day { get; }
        public int DayOfYear { get; }
        public int DaysInYear { get; }
        /// <summary>The days since the first of year 0.</summary>
        public long Elapsed { get; }

        internal Today(Native.Today it) => (Year, Month, MonthName, Day, DayOfYear, DaysInYear, Elapsed) =
            (it.Year, (int)it.Month, it.MonthName.ToString(), (int)it.Day, (int)it.DayOfYear, (int)it.DaysInYear, it.Elapsed);
    }

    /// <summary>One history of a story. Any thread may use it, and calls wait for one another.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        readonly WorldHandle handle;
        readonly CancelHandle cancel;
        readonly Names names = new Names();
        /// <summary>For the values of what is prepared, so that passing them makes no garbage.</summary>
        readonly Utf8 scratch = new Utf8();

        /// <summary>Hears what the story gave to <c>debug</c>, when records are taken.</summary>
        public event Action<string> Logged;

        /// <summary>Keeps the world, and so what it has lent, from being changed or freed.</summary>
        readonly struct Lease : IDisposable
        {
            readonly WorldHandle handle;

            public Lease(WorldHandle handle)
            {
                if (Monitor.IsEntered(handle)) throw new InvalidOperationException("A function that a world calls cannot use it.");
                bool added = false;
                handle.DangerousAddRef(ref added);
                Monitor.Enter(this.handle = handle);
            }

            public static implicit operator IntPtr(Lease lease) => lease.handle.DangerousGetHandle();

            public void Dispose()
            {
                Monitor.Exit(handle);
                handle.DangerousRelease();
            }
        }

        World(WorldHandle handle, CancelHandle cancel) => (this.handle, this.cancel) = (handle, cancel);

        /// <summary>A world in which nothing has run yet. Only one that keeps its history can be asked of its past,
        /// and is quick to save the first time.</summary>
        public World(Story story, ulong seed, bool keepHistory = false)
        {
            if (story == null) throw new ArgumentNullException(nameof(story));
            cancel = CancelHandle.New();
            Native.Check(Native.moirai_world_new(story.Handle, seed, Convert.ToByte(keepHistory), cancel, out handle));
        }

        /// <summary>The world that <see cref="Save"/> saved, under its own story. It is <see cref="Story.FromSave"/> and then
        /// <see cref="Resume"/>.</summary>
        public static World Restore(byte[] save, LoadOptions options = null, bool keepHistory = false, CancellationToken token = default)
        {
            using var story = Story.FromSave(save, null, options, token);
            return Resume(story, null, keepHistory, false, token);
        }

        /// <summary>The saved world of a story that <see cref="Story.FromSave"/> loaded. Any new <c>@start</c> event runs.</summary>
        /// <param name="seed">The luck from now on, in place of the save's.</param>
        /// <param name="retell">Whether the past records are there to be taken. It keeps the history.</param>
        public static World Resume(Story story, ulong? seed = null, bool keepHistory = false, bool retell = false, CancellationToken token = default)
        {
            if (story == null) throw new ArgumentNullException(nameof(story));
            var (cancel, value) = (CancelHandle.New(), seed.GetValueOrDefault());
            using var obeying = cancel.Obey(token);
            Native.Check(Native.moirai_world_resume(story.Handle, seed.HasValue ? &value : null, Convert.ToByte(keepHistory), Convert.ToByte(retell), cancel, out var handle));
            return new World(handle, cancel);
        }

        /// <summary>Runs the start if it has not run yet, and then that many years.</summary>
        /// <exception cref="MoiraiException">A fault. The world can still be read, records included.</exception>
        /// <exception cref="OperationCanceledException">If the run had begun, the world does not run again.</exception>
        public void Run(ulong years = 1, CancellationToken token = default)
        {
            using var world = new Lease(handle);
            using var obeying = token.CanBeCanceled ? cancel.Obey(token) : default;
            Check(Native.moirai_world_run(world, years));
        }

        /// <summary>As <see cref="Run"/>, by the days of the story's <c>@calendar</c>. The history is the same wherever a game stops.</summary>
        public void RunDays(ulong days = 1, CancellationToken token = default)
        {
            using var world = new Lease(handle);
            using var obeying = token.CanBeCanceled ? cancel.Obey(token) : default;
            Check(Native.moirai_world_run_days(world, days));
        }

        /// <summary>The day on the story's clock.</summary>
        /// <exception cref="MoiraiException">The story has no <c>@calendar</c>.</exception>
        public Today Today
        {
            get
            {
                using var world = new Lease(handle);
                Native.Today today;
                Check(Native.moirai_world_today(world, &today));
                return new Today(today);
            }
        }

        /// <summary>The records that have been made since the last time. They gather until they are taken.</summary>
        /// <param name="reused">Records that are no longer needed, to be filled again. That leaves no garbage.</param>
        public Records TakeRecords(Records reused = null)
        {
            var records = reused ?? new Records();
            string[] logs;
            var warnings = Array.Empty<Diagnostic>();
            using (var world = new Lease(handle))
            {
                Native.Batch batch;
                Check(Native.moirai_world_records(world, &batch));
                Fill(world, &batch, records);
                logs = Native.Strings(batch.Logs, batch.LogCount);
                if (logs.Length > 0)
                {
                    Native.Report report;
                    Check(Native.moirai_world_warnings(world, &report));
                    warnings = Diagnostic.All(&report);
                }
            }
            foreach (var log in logs) Logged?.Invoke(log);
            foreach (var warning in warnings) Warned?.Invoke(warning);
            return records;
        }

        Records Fill(IntPtr world, Native.Batch* batch, Records records)
        {
            records.Fill(batch->Records, checked((int)batch->Count), names);
            Native.Date* dates = null;
            Native.Argument* arguments = null;
            nuint dateCount = 0, argumentCount = 0;
            if (batch->Count > 0)
            {
                Check(Native.moirai_world_dates(world, &dates, &dateCount));
                Check(Native.moirai_world_arguments(world, &arguments, &argumentCount));
            }
            records.FillDates(dates, (int)dateCount);
            records.FillArguments(arguments, checked((int)argumentCount));
            return records;
        }

        static string[] Strings(Native.Value* list) => new Value(list).AsList().Select(name => name.AsString()).ToArray();

        /// <summary>The year on the story's clock.</summary>
        public long Year
        {
            get
            {
                using var world = new Lease(handle);
                long year;
                Check(Native.moirai_world_year(world, &year));
                return year;
            }
        }

        /// <summary>The names of the story's types.</summary>
        public string[] Types()
        {
            using var world = new Lease(handle);
            Native.Value list;
            Check(Native.moirai_world_types(world, &list));
            return Strings(&list);
        }

        /// <summary>The names of a type's properties.</summary>
        public string[] Properties(string type)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            Native.Value list;
            Check(Native.moirai_world_properties(world, utf8.Of(type, nameof(type)), &list));
            return Strings(&list);
        }

        /// <summary>The entities that a type has now, oldest first.</summary>
        public IEnumerable<Entity> Entities(string type)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            uint count;
            Check(Native.moirai_world_count(world, utf8.Of(type, nameof(type)), &count));
            return Enumerable.Range(1, checked((int)count)).Select(id => new Entity(type, (uint)id));
        }

        /// <summary>A property of an entity. Its <c>name</c> is always text.</summary>
        public Value Get(Entity entity, string property)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            Native.Value value;
            Check(Native.moirai_world_get(world, utf8.Of(entity.Type, nameof(entity)), entity.Id, utf8.Of(property, nameof(property)), &value));
            return new Value(&value);
        }

        /// <summary>Answers an expression, or lists the matches of an <c>each</c>. One of <see cref="LoadOptions.Queries"/>
        /// is answered at once. Any other is compiled first.</summary>
        public Value Query(string query)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            Native.Value value;
            Check(Native.moirai_world_query(world, utf8.Of(query, nameof(query)), &value));
            return new Value(&value);
        }

        /// <summary>Runs an event now. An argument is an <see cref="Entity"/>, a string, a number, a bool, null, or a
        /// <see cref="Code"/>. A string stays text, whatever it holds.</summary>
        public void Call(string eventName, params object[] arguments)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            if (eventName == null) throw new ArgumentNullException(nameof(eventName));
            var written = string.Join(", ", (arguments ?? new object[] { null }).Select(Code.Of));
            Check(Native.moirai_world_call(world, utf8.Of($"{eventName}({written})", nameof(arguments))));
        }

        /// <summary>Draws from a table, with variables for its guards and holes. A value is an entity if it is one's name
        /// or is like <c>Person:12</c>. What a <c>@distinct</c> table gives is used up in this world.</summary>
        public string Draw(string table, params (string Name, object Value)[] variables)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            var pairs = utf8.Of(variables?.Select(it => FormattableString.Invariant($"{it.Name}={it.Value}")).ToArray(), nameof(variables), out var count);
            Native.Text text;
            Check(Native.moirai_world_draw(world, utf8.Of(table, nameof(table)), pairs, count, &text));
            return text.ToString();
        }

        /// <summary>Runs a prepared event now. One that faults is undone. To make no garbage, pass the same array each time.</summary>
        public Called CallWith(PreparedCall call, params Argument[] values)
        {
            if (call == null) throw new ArgumentNullException(nameof(call));
            using var world = new Lease(handle);
            using var utf8 = scratch;
            Native.Called called;
            Check(Native.moirai_world_call_with(world, call.Handle, Argument.ToNative(values, utf8, out var count), count, &called));
            return new Called(&called, names);
        }

        /// <summary>Answers a prepared query.</summary>
        public Value AskWith(PreparedQuery query, params Argument[] values)
        {
            if (query == null) throw new ArgumentNullException(nameof(query));
            using var world = new Lease(handle);
            using var utf8 = scratch;
            Native.Value value;
            Check(Native.moirai_world_ask_with(world, query.Handle, Argument.ToNative(values, utf8, out var count), count, &value));
            return new Value(&value, value.Kind == ValueKind.Entity ? names[names.Of(&value.Text)].Text : null);
        }

        /// <summary>Makes a prepared draw.</summary>
        public string DrawWith(PreparedDraw draw, params Argument[] values)
        {
            if (draw == null) throw new ArgumentNullException(nameof(draw));
            using var world = new Lease(handle);
            using var utf8 = scratch;
            Native.Text text;
            Check(Native.moirai_world_draw_with(world, draw.Handle, Argument.ToNative(values, utf8, out var count), count, &text));
            return text.ToString();
        }

        /// <summary>Watches these from now on, in place of what was watched. <c>Person</c> means that type's creations and
        /// all its properties, and <c>Person.alive</c> one property.</summary>
        public void Watch(params string[] what)
        {
            using var world = new Lease(handle);
            using var utf8 = new Utf8();
            Check(Native.moirai_world_watch(world, utf8.Of(what, nameof(what), out var count), count));
        }

        /// <summary>What has happened to the watched since the last time, in order.</summary>
        public Change[] TakeChanges()
        {
            using var world = new Lease(handle);
            Native.Change* first;
            nuint count;
            Check(Native.moirai_world_changes(world, &first, &count));
            var changes = new Change[(int)count];
            for (int at = 0; at < changes.Length; at++) changes[at] = new Change(first + at);
            return changes;
        }

        /// <summary>The world as a self-contained save. One that a fault or a cancel has stopped cannot be saved. One
        /// that has kept no history first runs its years again, and keeps it from then on.</summary>
        public byte[] Save()
        {
            using var world = new Lease(handle);
            byte* bytes;
            nuint length;
            Check(Native.moirai_world_save(world, &bytes, &length));
            return Native.Copy(bytes, length);
        }

        public void Dispose()
        {
            handle.Dispose();
            // Not while a run's token may still set it.
            lock (handle) cancel.Dispose();
        }
    }
}
