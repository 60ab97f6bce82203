using System;
using System.Collections.Generic;
using System.Text;

namespace Moirai
{
    /// <summary>A tale's first step has happened, or its last, or an <c>unless</c> or the years have ended it.</summary>
    public enum Turn { Opened, Ended, Dropped }

    /// <summary>A match of one of the story's <c>tale</c>s, as far as it has come.</summary>
    public sealed class Tale
    {
        /// <summary>It stays the same from turn to turn, and through a save.</summary>
        public ulong Id { get; }
        public Turn Turn { get; }
        /// <summary>The name of its <c>tale</c>.</summary>
        public string Shape { get; }
        /// <summary>Its title if it has ended, and otherwise its heading.</summary>
        public string Title { get; }
        public IReadOnlyList<Link> Links { get; }
        /// <summary>The year of its first step.</summary>
        public long From { get; }
        /// <summary>The year of its last step so far.</summary>
        public long To { get; }
        /// <summary>The variables that its steps have bound, without <c>$</c>.</summary>
        public IReadOnlyDictionary<string, Value> Roles { get; }
        /// <summary>For <see cref="World.RecordsById"/>. Some may be secret where the tale is not.</summary>
        public IReadOnlyList<ulong> RecordIds { get; }
        public bool IsSecret { get; }

        unsafe Tale(Native.Tale tale)
        {
            var (links, roles, ids) = (new Link[(int)tale.LinkCount], new Dictionary<string, Value>(), new ulong[(int)tale.RecordCount]);
            for (int at = 0; at < links.Length; at++)
            {
                var link = tale.Links[at];
                int start = Encoding.UTF8.GetCharCount(tale.Title.Bytes, (int)link.Start), end = Encoding.UTF8.GetCharCount(tale.Title.Bytes, (int)link.End);
                links[at] = new Link(start, end - start, new Entity(link.Entity.TypeName.ToString(), link.Entity.Id));
            }
            for (var role = tale.Roles; role < tale.Roles + tale.RoleCount; role++) roles[role->Name.ToString()] = new Value(&role->Value);
            for (int at = 0; at < ids.Length; at++) ids[at] = tale.Records[at];
            (Links, Roles, RecordIds) = (links, roles, ids);
            (Id, Turn, Shape, Title) = (tale.Id, tale.Turn, tale.Shape.ToString(), tale.Title.ToString());
            (From, To, IsSecret) = (tale.From, tale.To, tale.IsSecret != 0);
        }

        internal static unsafe Tale[] All(Native.Tale* first, nuint count)
        {
            var tales = count == 0 ? Array.Empty<Tale>() : new Tale[(int)count];
            for (int at = 0; at < tales.Length; at++) tales[at] = new Tale(first[at]);
            return tales;
        }

        public override string ToString() => Title;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Watches the story's <c>tale</c>s from now on, in a world that keeps its history. It reads that once, to know
        /// which are open, so call it again for a restored world. News gathers until it is taken, and a save holds none.</summary>
        public void WatchTales()
        {
            using var world = new Lease(handle);
            Check(Native.moirai_world_watch_tales(world));
        }

        /// <summary>What has become of tales since the last time, in order. Only one with an <c>open</c> line is told of as
        /// it opens or is dropped. There is none before <see cref="WatchTales"/>.</summary>
        public Tale[] TakeTaleNews()
        {
            using var world = new Lease(handle);
            Native.Tale* first;
            nuint count;
            Check(Native.moirai_world_tale_news(world, &first, &count));
            return Tale.All(first, count);
        }

        /// <summary>The tales that are open now, in the order of opening. It takes no news. Unless tales are watched, each
        /// call reads the whole history.</summary>
        public Tale[] OpenTales()
        {
            using var world = new Lease(handle);
            Native.Tale* first;
            nuint count;
            Check(Native.moirai_world_open_tales(world, &first, &count));
            return Tale.All(first, count);
        }
    }
}
