using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Moirai
{
    /// <summary>Unity's linker keeps what has an attribute of this name. Only marshalling makes a handle.</summary>
    internal sealed class PreserveAttribute : Attribute { }

    /// <summary>IL2CPP can call back only a static method with an attribute of this name.</summary>
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    internal sealed class StoryHandle : Handle
    {
        [Preserve] public StoryHandle() { }
        protected override bool ReleaseHandle() { Native.moirai_story_free(handle); return true; }
    }

    internal sealed class WorldHandle : Handle
    {
        [Preserve] public WorldHandle() { }
        protected override bool ReleaseHandle() { Native.moirai_world_free(handle); return true; }
    }

    internal sealed class PreparedHandle : Handle
    {
        [Preserve] public PreparedHandle() { }
        protected override bool ReleaseHandle() { Native.moirai_prepared_free(handle); return true; }
    }

    internal sealed class CancelHandle : Handle
    {
        [Preserve] public CancelHandle() { }
        protected override bool ReleaseHandle() { Native.moirai_cancel_free(handle); return true; }

        public static CancelHandle New()
        {
            Native.Check(Native.moirai_cancel_new(out var cancel));
            return cancel;
        }

        /// <summary>Lets a token set it, until the result is disposed.</summary>
        public CancellationTokenRegistration Obey(CancellationToken token)
        {
            token.ThrowIfCancellationRequested();
            return token.Register(it => Native.moirai_cancel_set((CancelHandle)it), this);
        }
    }

    /// <summary>Strings as C wants them, until this is disposed. It can then be used again.</summary>
    internal sealed unsafe class Utf8 : IDisposable
    {
        /// <summary>Each block starts with the address of the one before.</summary>
        void** last;
        /// <summary>The latest strings, by their lengths. A large edit names a few types and values very often.</summary>
        (string Given, Native.Text Made)[] latest;

        public byte* Allocate(int bytes)
        {
            var block = (void**)Marshal.AllocHGlobal(checked(sizeof(long) + bytes + 1));
            *block = last;
            last = block;
            return (byte*)block + sizeof(long);
        }

        public byte* Of(string text, string name) => Text(text, name).Bytes;

        public Native.Text Text(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("It holds a NUL.", name);
            int length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Allocate(length);
            if (length > 0) fixed (char* chars = text) Encoding.UTF8.GetBytes(chars, text.Length, bytes, length);
            bytes[length] = 0;
            return new Native.Text { Bytes = bytes, Length = (nuint)length };
        }

        public Native.Text Shared(string text)
        {
            ref var known = ref (latest ??= new (string, Native.Text)[16])[text.Length % 16];
            if (!ReferenceEquals(known.Given, text)) known = (text, Text(text, "values"));
            return known.Made;
        }

        public byte** Of(IReadOnlyList<string> texts, string name, out nuint count)
        {
            count = (nuint)(texts?.Count ?? 0);
            var array = (byte**)Allocate((int)count * sizeof(byte*));
            for (int at = 0; at < (int)count; at++) array[at] = Of(texts[at], name);
            return array;
        }

        public static string Read(byte* bytes)
        {
            nuint length = 0;
            while (bytes[length] != 0) length++;
            return new Native.Text { Bytes = bytes, Length = length }.ToString();
        }

        public void Dispose()
        {
            if (latest != null) Array.Clear(latest, 0, latest.Length);
            while (last != null)
            {
                var block = last;
                last = (void**)*block;
                Marshal.FreeHGlobal((IntPtr)block);
            }
        }
    }
}
