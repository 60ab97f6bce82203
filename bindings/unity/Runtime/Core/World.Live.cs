using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Moirai
{
    /// <summary>Gives the result of a <c>@host</c> function, or null to let its body serve. The story's <c>null</c> is
    /// <c>default(Argument)</c>. The arguments last until it returns, and it cannot use its world.</summary>
    public delegate Argument? HostFunction(IReadOnlyList<Value> arguments);

    /// <summary>Why a record was made. It tells secrets too.</summary>
    public sealed class Explanation
    {
        /// <summary>As <c>moirai why</c> prints it.</summary>
        public string Text { get; }
        /// <summary>The firing that made it, then the one that led to that, and so on.</summary>
        public IReadOnlyList<(long Year, string Rule)> Causes { get; }

        internal unsafe Explanation(Native.Why* why)
        {
            var causes = new (long, string)[(int)why->Count];
            for (int at = 0; at < causes.Length; at++) causes[at] = (why->Causes[at].Year, why->Causes[at].Rule.ToString());
            (Text, Causes) = (why->Text.ToString(), causes);
        }
    }

    // What a game does while it is played: slices, its own data, and looking back.
    public sealed unsafe partial class World
    {
        /// <summary>Hears the run's warnings, and as errors the faults that it survived, when records are taken.</summary>
        public event Action<Diagnostic> Warned;

        /// <summary>Adds years to the time that <see cref="RunSlice"/> is to run, after the start if that has not run yet.</summary>
        public void QueueYears(ulong years = 1)
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_queue_years(world, years));
        }

        /// <summary>The same with the days of the story's <c>@calendar</c>.</summary>
        public void QueueDays(ulong days = 1)
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_queue_days(world, days));
        }

        /// <summary>Drops the queued time, but for the rest of the day that is under way, or with no calendar of the year.</summary>
        public void ClearQueue()
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_clear_queue(world));
        }

        /// <summary>Runs the queued time for about so many steps, and tells whether all of it has run. The history does
        /// not depend on the slicing.</summary>
        /// <exception cref="OperationCanceledException">It ends only this slice.</exception>
        public bool RunSlice(ulong steps, CancellationToken token = default)
        {
            using var world = new Lease(handle);
            byte done;
            try
            {
                using var obeying = token.CanBeCanceled ? cancel.Obey(token) : default;
                Check(Native.moirai_world_run_slice(world, steps, &done));
            }
            finally
            {
                if (token.IsCancellationRequested) Native.moirai_cancel_reset(cancel);
            }
            return done != 0;
        }

        /// <summary>Whether queued time is left to run. Such a world can be read and queried, and drawn from if that uses
        /// nothing up. Calls, edits, watching anew and saving are refused, with the code <c>paused</c>.</summary>
        public bool IsPaused
        {
            get
            {
                using var world = new Lease(handle);
                byte paused;
                Check(Native.moirai_world_is_paused(world, &paused));
                return paused != 0;
            }
        }

        /// <summary>Chooses whether a firing that faults is undone and told to <see cref="Warned"/>, and the year goes on.</summary>
        public void SurviveFaults(bool survives = true)
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_survive_faults(world, Convert.ToByte(survives)));
        }

        /// <summary>From now on it keeps at least so many years of its history, and forgets older ones from time to time.
        /// With null it forgets no more. Its saves cannot be rewound once it has forgotten any.</summary>
        public void KeepYears(ulong? years)
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_keep_years(world, years ?? ulong.MaxValue));
        }

        /// <summary>Creates entities of a type, as one firing after which the triggers run. One that faults is undone.</summary>
        /// <param name="values">One for each property of the first entity, then of the second, and so on.</param>
        public Called Create(string type, int count, string[] properties, params Argument[] values)
        {
            using var world = new Lease(handle);
            using var utf8 = scratch;
            var keys = utf8.Of(properties, nameof(properties), out var width);
            Native.Called called;
            Check(Native.moirai_world_create(world, utf8.Of(type, nameof(type)), (nuint)count, keys, width, Cells(values, count, width), &called));
            return new Called(&called, names);
        }

        /// <summary>Sets properties of entities that have one type, as <see cref="Create"/> does. A set gets just the members given.</summary>
        public Called Set(IReadOnlyList<Entity> entities, string[] properties, params Argument[] values)
        {
            if (entities == null || entities.Count == 0) throw new ArgumentException("There is no entity.", nameof(entities));
            using var world = new Lease(handle);
            using var utf8 = scratch;
            var (type, count) = (entities[0].Type, entities.Count);
            var ids = (uint*)utf8.Allocate(checked(count * sizeof(uint)));
            for (int at = 0; at < count; at++)
                ids[at] = entities[at].Type == type ? entities[at].Id : throw new ArgumentException("They differ in type.", nameof(entities));
            var keys = utf8.Of(properties, nameof(properties), out var width);
            Native.Called called;
            Check(Native.moirai_world_set(world, utf8.Of(type, nameof(entities)), ids, (nuint)count, keys, width, Cells(values, count, width), &called));
            return new Called(&called, names);
        }

        Native.Value* Cells(Argument[] values, int count, nuint width)
        {
            var cells = Argument.ToNative(values, scratch, out var given);
            long wanted = (long)count * (long)width;
            if (count < 0 || (long)given != wanted) throw new ArgumentException($"This edit takes {wanted} values, but is given {given}.", nameof(values));
            return cells;
        }

        /// <summary>The records in which an entity takes part, if the history is kept.</summary>
        /// <param name="reused">As for <see cref="TakeRecords"/>.</param>
        public Records RecordsOf(Entity entity, Records reused = null)
        {
            using var world = new Lease(handle);
            using var utf8 = scratch;
            Native.Batch batch;
            Check(Native.moirai_world_records_of(world, utf8.Of(entity.Type, nameof(entity)), entity.Id, &batch));
            return Fill(world, &batch, reused ?? new Records());
        }

        /// <summary>The records with these ids, which the history must hold.</summary>
        /// <param name="reused">As for <see cref="TakeRecords"/>.</param>
        public Records RecordsById(IReadOnlyList<ulong> ids, Records reused = null)
        {
            if (ids == null) throw new ArgumentNullException(nameof(ids));
            using var world = new Lease(handle);
            using var utf8 = scratch;
            int count = ids.Count;
            var own = (ulong*)utf8.Allocate(checked(count * sizeof(ulong)));
            for (int at = 0; at < count; at++) own[at] = ids[at];
            Native.Batch batch;
            Check(Native.moirai_world_records_by_id(world, own, (nuint)count, &batch));
            return Fill(world, &batch, reused ?? new Records());
        }

        /// <summary>Why the record with this id was made, if the history holds it. A longer chain loses its middle.</summary>
        public Explanation Why(ulong record, uint mostSteps = 12)
        {
            using var world = new Lease(handle);
            Native.Why why;
            Check(Native.moirai_world_why(world, record, mostSteps, &why));
            return new Explanation(&why);
        }

        /// <summary>Supplies a <c>@host</c> function from now on, or with null no longer. A method goes by <c>Type.name</c>. If it
        /// throws, the function's body serves, and the exception comes out of what was running the world.</summary>
        public void Supply(string name, HostFunction function)
        {
            using var world = new Lease(handle);
            using var utf8 = scratch;
            var text = utf8.Of(name, nameof(name));
            if (!supplied.TryGetValue(name, out var known)) known = new Supplied(this);
            known.Function = function;
            Check(Native.moirai_world_supply(world, text, Marshal.GetFunctionPointerForDelegate(answering), GCHandle.ToIntPtr(known.Handle)));
            supplied[name] = known;
        }

        static readonly Native.Function answering = Answer;
        readonly Dictionary<string, Supplied> supplied = new Dictionary<string, Supplied>();
        /// <summary>What a function has thrown, which must not unwind the library's frames.</summary>
        ExceptionDispatchInfo thrown;

        /// <summary>Its handle is weak, so that a world which nobody disposes can still be collected.</summary>
        sealed class Supplied
        {
            public readonly World World;
            public readonly List<Value> Arguments = new List<Value>();
            public readonly Utf8 Answer = new Utf8();
            public HostFunction Function;
            public GCHandle Handle;

            public Supplied(World world) => (World, Handle) = (world, GCHandle.Alloc(this, GCHandleType.Weak));

            ~Supplied()
            {
                Handle.Free();
                Answer.Dispose();
            }
        }

        [MonoPInvokeCallback(typeof(Native.Function))]
        static byte Answer(IntPtr context, Native.Value* arguments, nuint count, Native.Value* answer)
        {
            var it = (Supplied)GCHandle.FromIntPtr(context).Target;
            try
            {
                it.Arguments.Clear();
                for (var argument = arguments; argument < arguments + count; argument++)
                    it.Arguments.Add(new Value(argument, argument->Kind == ValueKind.Entity ? it.World.names[it.World.names.Of(&argument->Text)].Text : null));
                if (it.Function?.Invoke(it.Arguments) is not Argument given) return 0;
                it.Answer.Dispose();
                given.Write(answer, it.Answer);
                return 1;
            }
            catch (Exception exception)
            {
                it.World.thrown ??= ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }

        /// <summary>Since it comes after each call, it also keeps the functions from being collected during one.</summary>
        void Check(Status status)
        {
            var first = thrown;
            thrown = null;
            first?.Throw();
            Native.Check(status);
        }
    }
}
