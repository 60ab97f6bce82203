using System;
using System.Runtime.CompilerServices;

namespace Moirai
{
    /// <summary>The rules, tags and type names of a world's records. They last as long as it does, so each is decoded
    /// once, found again by its address, and known by a number.</summary>
    internal sealed unsafe class Names
    {
        internal sealed class Name
        {
            public void* Address;
            public string Text;
            public string[] Tags;
        }

        /// <summary>By number, from 1. Another thread may read the older ones while this grows.</summary>
        Name[] all = new Name[128];
        int count;
        /// <summary>A hash table of numbers, at most half full. It is read for every record and link, where a
        /// Dictionary is too slow.</summary>
        int[] slots = new int[256];

        public Name this[int number] => all[number];

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Of(Native.Origin* origin) =>
            Slot(origin) is var known && known != 0 ? known : Add(origin, &origin->Rule, origin->Tags, origin->TagCount);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Of(Native.Text* name) => Slot(name->Bytes) is var known && known != 0 ? known : Add(name->Bytes, name, null, 0);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        ref int Slot(void* address)
        {
            for (int at = (int)(unchecked((ulong)address * 0x9E3779B97F4A7C15) >> 34); ; at++)
            {
                ref int slot = ref slots[at & (slots.Length - 1)];
                if (slot == 0 || all[slot].Address == address) return ref slot;
            }
        }

        int Add(void* address, Native.Text* text, Native.Text* tags, nuint tagCount)
        {
            if (count + 1 == all.Length)
            {
                Array.Resize(ref all, 2 * all.Length);
                slots = new int[2 * all.Length];
                for (int number = 1; number <= count; number++) Slot(all[number].Address) = number;
            }
            all[count + 1] = new Name { Address = address, Text = text->ToString(), Tags = Native.Strings(tags, tagCount) };
            return Slot(address) = ++count;
        }
    }
}
