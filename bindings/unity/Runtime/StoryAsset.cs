using System;
using System.Collections.Generic;
using UnityEngine;

namespace Moirai.Unity
{
    /// <summary>A <c>.moi</c> file with all that it imports, so that a player needs no files.</summary>
    public sealed class StoryAsset : ScriptableObject
    {
        [Serializable]
        public sealed class Part
        {
            /// <summary>The file and the path of the <c>import</c> that led here. The story's own has neither.</summary>
            public string importer, path;
            public string name;
            public byte[] bytes;
        }

        /// <summary>The story's own file first.</summary>
        [HideInInspector] public List<Part> parts = new List<Part>();

        /// <summary>Loads the story. The asset is its importer, unless the options have one.</summary>
        public Story Load(LoadOptions options = null) => With(options, (file, all) => new Story(file, all));

        /// <summary>The same, for a saved world to go on under: how a patch reaches a player's save.</summary>
        public Story LoadFor(byte[] save, LoadOptions options = null) => With(options, (file, all) => Story.FromSave(save, file, all));

        Story With(LoadOptions options, Func<SourceFile, LoadOptions, Story> load)
        {
            options ??= new LoadOptions();
            var own = options.Importer;
            options.Importer ??= (importer, path) => FileOf(parts.Find(it => it.importer == importer && it.path == path));
            try
            {
                return load(FileOf(parts[0]), options);
            }
            finally
            {
                options.Importer = own;
            }
        }

        static SourceFile FileOf(Part part) => part == null ? null : new SourceFile(part.name, part.bytes);
    }
}
