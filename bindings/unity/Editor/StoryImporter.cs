using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Moirai.Unity
{
    /// <summary>Makes a <see cref="StoryAsset"/> of each <c>.moi</c> file, and reports its errors in the console.</summary>
    [ScriptedImporter(1, "moi")]
    public sealed class StoryImporter : ScriptedImporter
    {
        [Tooltip("Turn this off for a file that is only imported by others, and does not load alone.")]
        public bool reportErrors = true;

        public override void OnImportAsset(AssetImportContext context)
        {
            var asset = ScriptableObject.CreateInstance<StoryAsset>();
            context.AddObjectToAsset("story", asset);
            context.SetMainObject(asset);

            SourceFile Add(string importer, string path, string name)
            {
                if (name != context.assetPath) context.DependsOnSourceAsset(name);
                var bytes = File.ReadAllBytes(name);
                asset.parts.Add(new StoryAsset.Part { importer = importer, path = path, name = name, bytes = bytes });
                return new SourceFile(name, bytes);
            }

            var options = new LoadOptions { Importer = (importer, path) => Add(importer, path, Beside(importer, path)) };
            try
            {
                using var story = new Story(Add(null, null, context.assetPath), options);
                if (reportErrors) foreach (var warning in story.Warnings) context.LogImportWarning(warning.ToString());
            }
            catch (MoiraiException failure)
            {
                if (reportErrors) foreach (var error in failure.Diagnostics) context.LogImportError(error.ToString());
            }
        }

        /// <summary>The one path from the project's folder that a file has.</summary>
        static string Beside(string importer, string path) =>
            Path.GetRelativePath(".", Path.Combine(Path.GetDirectoryName(importer), path)).Replace('\\', '/');
    }
}
