using System;
using System.Runtime.InteropServices;
using System.Text;

// The library fills these structs.
#pragma warning disable 649

namespace Moirai
{
    /// <summary>moirai.h. Every type is blittable, so no runtime has to marshal more than a handle.</summary>
    internal static unsafe class Native
    {
        // These players link the static library into themselves.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "moirai_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        internal struct Text
        {
            public byte* Bytes;
            public nuint Length;
            public override string ToString() => Length == 0 ? "" : Encoding.UTF8.GetString(Bytes, checked((int)Length));
        }

        internal struct Entity { public Text TypeName; public uint Id; }
        internal struct Value { public ValueKind Kind; public long Number; public double Real; public Text Text; public Value* Items; public nuint Count; }
        internal struct Diagnostic { public Text Code, Message, Help, File; public nuint Line, Column, EndLine, EndColumn; public byte IsWarning; }
        internal struct Report { public Text Text; public Diagnostic* Diagnostics; public nuint Count; }
        internal struct Origin { public Text Rule; public Text* Tags; public nuint TagCount; }
        internal struct Link { public nuint Start, End; public Entity Entity; }
        internal struct Record { public ulong Id; public long Year; public double Weight; public Text Text, Line; public Origin* Origin; public Link* Links; public nuint LinkCount; public byte IsSecret; }
        internal struct Date { public Text Text, Line, PublicText; }
        internal struct Today { public long Year, Elapsed; public uint Month, Day, DayOfYear, DaysInYear; public Text MonthName; }
        internal struct Batch { public Record* Records; public nuint Count; public Text* Logs; public nuint LogCount; }
        internal struct Change { public Edit Edit; public long Year; public Entity Entity; public Text Property; public Value Before, After; }
        internal struct LoadOptions { public byte** Params; public nuint ParamCount; public byte** Queries; public nuint QueryCount; public IntPtr FindImport, Context; public Limits Limits; }
        internal struct Resumption { public byte* Name, Bytes; public nuint Length; public byte** DropPending; public nuint DropPendingCount; }
        internal struct Adjustment { public Text Change, Kind, Name, Message; }
        internal struct Amendment { public int Kind; public ulong Record; public byte* Subject, Text; }
        internal struct Called { public byte Completed; public Entity* Created; public nuint CreatedCount; }
        internal struct Argument { public nuint Record; public Text Name; public Value Value; }
        internal struct Cause { public long Year; public Text Rule; }
        internal struct Why { public Text Text; public Cause* Causes; public nuint Count; }
        internal struct Role { public Text Name; public Value Value; }
        internal struct Tale { public ulong Id; public Turn Turn; public Text Shape, Title; public Link* Links; public nuint LinkCount; public long From, To; public Role* Roles; public nuint RoleCount; public ulong* Records; public nuint RecordCount; public byte IsSecret; }
        internal struct Save { public byte* Bytes; public nuint Length; }

        [UnmanagedFunctionPointer(C)]
        internal delegate void Import(IntPtr context, byte* importer, byte* path, IntPtr file);
        [UnmanagedFunctionPointer(C)]
        internal delegate byte Function(IntPtr context, Value* arguments, nuint count, Value* answer);

        [DllImport(Library, CallingConvention = C)] internal static extern Report* moirai_last_error();
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_seed(byte* text, out ulong seed);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_quote(byte* text, Text* quoted);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_load(byte* name, byte* bytes, nuint length, LoadOptions* options, out StoryHandle story);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_warnings(StoryHandle story, Report** warnings);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_from_save(byte* save, nuint length, Resumption* resumption, LoadOptions* options, CancelHandle cancel, out StoryHandle story);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_adjustments(StoryHandle story, Adjustment** adjustments, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_prepare_call(StoryHandle story, byte* eventName, out PreparedHandle prepared);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_prepare_query(StoryHandle story, byte* query, byte** variables, nuint count, out PreparedHandle prepared);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_story_prepare_draw(StoryHandle story, byte* table, byte** variables, nuint count, out PreparedHandle prepared);
        [DllImport(Library, CallingConvention = C)] internal static extern void moirai_prepared_free(IntPtr prepared);
        [DllImport(Library, CallingConvention = C)] internal static extern void moirai_story_free(IntPtr story);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_file_provide(IntPtr file, byte* name, byte* bytes, nuint length);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_file_refuse(IntPtr file, byte* reason);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_cancel_new(out CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_cancel_set(CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] internal static extern void moirai_cancel_free(IntPtr cancel);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_save_rewind(byte* bytes, nuint length, long year, Limits* limits, CancelHandle cancel, Save* save);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_save_amend(byte* bytes, nuint length, Amendment* amendments, nuint count, Limits* limits, CancelHandle cancel, Save* save);
        [DllImport(Library, CallingConvention = C)] internal static extern void moirai_save_free(Save* save);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_new(StoryHandle story, ulong seed, byte keepHistory, CancelHandle cancel, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_restore(byte* bytes, nuint length, LoadOptions* options, byte keepHistory, CancelHandle cancel, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_resume(StoryHandle story, ulong* seed, byte keepHistory, byte retell, CancelHandle cancel, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern void moirai_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_run(IntPtr world, ulong years);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_records(IntPtr world, Batch* batch);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_run_days(IntPtr world, ulong days);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_today(IntPtr world, Today* today);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_dates(IntPtr world, Date** dates, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_call(IntPtr world, byte* call);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_draw(IntPtr world, byte* table, byte** variables, nuint count, Text* text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_call_with(IntPtr world, PreparedHandle prepared, Value* values, nuint count, Called* called);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_ask_with(IntPtr world, PreparedHandle prepared, Value* values, nuint count, Value* value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_draw_with(IntPtr world, PreparedHandle prepared, Value* values, nuint count, Text* text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_save(IntPtr world, byte** bytes, nuint* length);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_year(IntPtr world, long* year);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_types(IntPtr world, Value* names);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_properties(IntPtr world, byte* type, Value* names);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_count(IntPtr world, byte* type, uint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_get(IntPtr world, byte* type, uint id, byte* property, Value* value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_query(IntPtr world, byte* query, Value* value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_watch(IntPtr world, byte** what, nuint count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_changes(IntPtr world, Change** changes, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_cancel_reset(CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_queue_years(IntPtr world, ulong years);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_queue_days(IntPtr world, ulong days);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_clear_queue(IntPtr world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_run_slice(IntPtr world, ulong steps, byte* done);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_is_paused(IntPtr world, byte* paused);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_survive_faults(IntPtr world, byte survives);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_warnings(IntPtr world, Report* warnings);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_keep_years(IntPtr world, ulong years);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_supply(IntPtr world, byte* name, IntPtr function, IntPtr context);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_create(IntPtr world, byte* type, nuint count, byte** properties, nuint width, Value* values, Called* called);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_set(IntPtr world, byte* type, uint* ids, nuint count, byte** properties, nuint width, Value* values, Called* called);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_arguments(IntPtr world, Argument** arguments, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_records_of(IntPtr world, byte* type, uint id, Batch* batch);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_records_by_id(IntPtr world, ulong* ids, nuint count, Batch* batch);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_watch_tales(IntPtr world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_tale_news(IntPtr world, Tale** tales, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_open_tales(IntPtr world, Tale** tales, nuint* count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status moirai_world_why(IntPtr world, ulong record, nuint mostSteps, Why* why);

        internal static string[] Strings(Text* texts, nuint count)
        {
            var strings = count == 0 ? Array.Empty<string>() : new string[(int)count];
            for (int at = 0; at < strings.Length; at++) strings[at] = texts[at].ToString();
            return strings;
        }

        internal static byte[] Copy(byte* bytes, nuint length)
        {
            var copy = new byte[checked((int)length)];
            Marshal.Copy((IntPtr)bytes, copy, 0, copy.Length);
            return copy;
        }

        /// <summary>Throws what a status stands for.</summary>
        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw Failure(status, null);
        }

        internal static Exception Failure(Status status, Exception cause)
        {
            var report = moirai_last_error();
            switch (status)
            {
                case Status.BadArgument: return new ArgumentException(report->Diagnostics->Message.ToString());
                case Status.Cancelled: return new OperationCanceledException();
                default: return new MoiraiException(report, status != Status.Refused, cause);
            }
        }
    }

    internal enum Status { Ok, BadArgument, Refused, Fault, Cancelled, Panic }
}
