using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Moirai
{
    /// <summary>A file of a story. One file must always have the same name, since it is brought in once for each.</summary>
    public sealed class SourceFile
    {
        public string Name { get; }
        /// <summary>UTF-8, or UTF-16 with a byte order mark.</summary>
        public byte[] Bytes { get; }

        public SourceFile(string name, byte[] bytes)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            Bytes = bytes ?? throw new ArgumentNullException(nameof(bytes));
        }

        public SourceFile(string name, string text) : this(name, Encoding.UTF8.GetBytes(text)) { }

        /// <summary>Reads a file, and names it by its full path.</summary>
        public static SourceFile Read(string path) => new SourceFile(Path.GetFullPath(path), File.ReadAllBytes(path));

        /// <summary>An <see cref="Importer"/> for files on a disk.</summary>
        public static SourceFile ReadBeside(string importer, string path) =>
            Read(Path.Combine(Path.GetDirectoryName(importer), path));
    }

    /// <summary>Finds what <c>import 'path'</c> means in the file named importer. Null or an exception is a load error.</summary>
    public delegate SourceFile Importer(string importer, string path);

    /// <summary>Bounds that turn a runaway story into a fault. 0 means the default.</summary>
    public struct Limits
    {
        public ulong SourceBytes, Nesting, CallDepth, CascadeDepth, Steps, TextBytes, MemoryBytes;
    }

    /// <summary>How to load a story.</summary>
    public sealed unsafe class LoadOptions
    {
        /// <summary>Values that override the story's params.</summary>
        public Dictionary<string, string> Params { get; } = new Dictionary<string, string>();
        /// <summary>Queries to prepare for <see cref="World.Query"/>.</summary>
        public List<string> Queries { get; } = new List<string>();
        /// <summary>For <see cref="Story.FromSave"/>: the rules whose pending blocks are let go if they do not fit.</summary>
        public List<string> DropPending { get; } = new List<string>();
        /// <summary>Without one, <c>import</c> is an error.</summary>
        public Importer Importer;
        public Limits Limits;

        internal Native.LoadOptions ToNative(Utf8 utf8)
        {
            var native = new Native.LoadOptions { Limits = Limits };
            var pairs = new List<string>();
            foreach (var name in Params.Keys) pairs.Add(name + "=" + Params[name]);
            native.Params = utf8.Of(pairs, nameof(Params), out native.ParamCount);
            native.Queries = utf8.Of(Queries, nameof(Queries), out native.QueryCount);
            return native;
        }
    }

    /// <summary>A story that is ready to run. Threads may share it, and its worlds outlive it.</summary>
    public sealed unsafe class Story : IDisposable
    {
        internal readonly StoryHandle Handle;

        /// <summary>What is legal, and probably a slip.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }
        /// <summary>How it differs from the story that its save was made under, and what follows for that world.</summary>
        public IReadOnlyList<Adjustment> Adjustments { get; }

        sealed class Importing
        {
            public Importer Importer;
            public Exception Thrown;
        }

        static readonly Native.Import findImport = FindImport;

        /// <summary>Checks and compiles a story.</summary>
        /// <exception cref="MoiraiException">With all that is wrong with it.</exception>
        public Story(SourceFile file, LoadOptions options = null)
            : this(file ?? throw new ArgumentNullException(nameof(file)), options, null, null) { }

        /// <summary>Loads a story for a saved world to go on under, which <see cref="World.Resume"/> then gives. It runs
        /// nothing, but for a save of version 1.</summary>
        /// <param name="file">The rules from the saved year on, or null for the save's own.</param>
        /// <exception cref="MoiraiException">Also with each edit that would lose something of the world.</exception>
        public static Story FromSave(byte[] save, SourceFile file = null, LoadOptions options = null, CancellationToken token = default)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            using var cancel = CancelHandle.New();
            using var obeying = cancel.Obey(token);
            return new Story(file, options, save, cancel);
        }

        Story(SourceFile file, LoadOptions options, byte[] save, CancelHandle cancel)
        {
            var importing = new Importing { Importer = options?.Importer };
            var context = GCHandle.Alloc(importing);
            try
            {
                using var utf8 = new Utf8();
                var native = options?.ToNative(utf8) ?? default;
                if (importing.Importer != null) native.FindImport = Marshal.GetFunctionPointerForDelegate(findImport);
                native.Context = GCHandle.ToIntPtr(context);
                fixed (byte* bytes = file?.Bytes, saved = save)
                {
                    var given = new Native.Resumption { Bytes = bytes, Length = (nuint)(file?.Bytes.Length ?? 0) };
                    if (file != null) given.Name = utf8.Of(file.Name, nameof(file));
                    given.DropPending = utf8.Of(options?.DropPending, nameof(options.DropPending), out given.DropPendingCount);
                    var status = save == null
                        ? Native.moirai_story_load(given.Name, bytes, given.Length, &native, out Handle)
                        : Native.moirai_story_from_save(saved, (nuint)save.Length, &given, &native, cancel, out Handle);
                    if (status != Status.Ok) throw Native.Failure(status, importing.Thrown);
                }
            }
            finally
            {
                context.Free();
            }
            Native.Report* warnings;
            Native.Check(Native.moirai_story_warnings(Handle, &warnings));
            Warnings = Diagnostic.All(warnings);
            Adjustments = Adjustment.All(Handle);
        }

        [MonoPInvokeCallback(typeof(Native.Import))]
        static void FindImport(IntPtr context, byte* importer, byte* path, IntPtr answer)
        {
            var importing = (Importing)GCHandle.FromIntPtr(context).Target;
            using var utf8 = new Utf8();
            try
            {
                var file = importing.Importer(Utf8.Read(importer), Utf8.Read(path));
                if (file == null) return;
                fixed (byte* bytes = file.Bytes)
                    Native.moirai_file_provide(answer, utf8.Of(file.Name, "Name"), bytes, (nuint)file.Bytes.Length);
            }
            catch (Exception exception)
            {
                // No exception may pass through the library's frames.
                importing.Thrown ??= exception;
                Native.moirai_file_refuse(answer, utf8.Of(exception.Message?.Replace('\0', ' ') ?? "", "reason"));
            }
        }

        /// <summary>The seed that a 64-bit number or a word stands for, as after <c>--seed</c>.</summary>
        public static ulong Seed(string text)
        {
            using var utf8 = new Utf8();
            Native.Check(Native.moirai_seed(utf8.Of(text, nameof(text)), out var seed));
            return seed;
        }

        public void Dispose() => Handle.Dispose();
    }
}
