// Stand-ins for the few parts of Unity that the package uses. They let its own logic run, and prove nothing of Unity.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class ScriptableObject { public static T CreateInstance<T>() where T : new() => new T(); }
    public class MonoBehaviour { public bool enabled = true; }
    public class HideInInspectorAttribute : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public static class Time { public static float time; }

    public static class Debug
    {
        public static readonly List<string> Lines = new();
        public static void Log(string line) => Lines.Add(line);
        public static void LogError(string line) => Lines.Add(line);
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string extension) { } }
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext context); }

    public class AssetImportContext
    {
        public string assetPath;
        public object Main;
        public readonly List<string> Dependencies = new(), Reports = new();
        public void AddObjectToAsset(string name, object asset) { }
        public void SetMainObject(object asset) => Main = asset;
        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
        public void LogImportWarning(string text) => Reports.Add(text);
        public void LogImportError(string text) => Reports.Add(text);
    }
}
