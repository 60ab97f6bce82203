using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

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

    internal sealed class CancelHandle : Handle
    {
        [Preserve] public CancelHandle() { }
        protected override bool ReleaseHandle() { Native.moirai_cancel_free(handle); return true; }
    }

    /// <summary>Strings as C wants them, until this is disposed.</summary>
    internal sealed unsafe class Utf8 : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        byte* Allocate(int bytes)
        {
            blocks.Add(Marshal.AllocHGlobal(bytes + 1));
            return (byte*)blocks[blocks.Count - 1];
        }

        public byte* Of(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("It holds a NUL.", name);
            int length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Allocate(length);
            if (length > 0) fixed (char* chars = text) Encoding.UTF8.GetBytes(chars, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        public byte** Of(IEnumerable<string> texts, string name, out nuint count)
        {
            var all = texts?.ToArray() ?? Array.Empty<string>();
            var array = (byte**)Allocate(all.Length * sizeof(byte*));
            for (int at = 0; at < all.Length; at++) array[at] = Of(all[at], name);
            count = (nuint)all.Length;
            return array;
        }

        public byte** Of(IEnumerable<KeyValuePair<string, string>> pairs, string name, out nuint count) =>
            Of(pairs?.Select(pair => pair.Key + "=" + pair.Value), name, out count);

        public static string Read(byte* bytes)
        {
            nuint length = 0;
            while (bytes[length] != 0) length++;
            return new Native.Text { Bytes = bytes, Length = length }.ToString();
        }

        public void Dispose() => blocks.ForEach(Marshal.FreeHGlobal);
    }
}
