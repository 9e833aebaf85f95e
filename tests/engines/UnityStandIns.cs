// The members of Unity 6 that the baked script uses, as its scripting reference declares them, and a program
// that sets a scene up with them and prints what it got.
// Usage: mono PROGRAM FOLDER [PIPELINE]

using System;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        public static T FindAnyObjectByType<T>() where T : Object { return null; }
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object { return new T[0]; }
    }
    public enum FindObjectsSortMode { None, InstanceID }
    public sealed class ExecuteAlways : Attribute {}
    public class GameObject : Object
    {
        public GameObject(string name) {}
        public SceneManagement.Scene scene { get; set; }
        public T AddComponent<T>() where T : Component
        {
            var component = Activator.CreateInstance<T>();
            component.gameObject = this;
            return component;
        }
    }
    public class Component : Object
    {
        public GameObject gameObject { get; set; }
        public Transform transform { get; } = new Transform();
    }
    public class Transform : Object { public Vector3 forward { get; set; } }
    public class MonoBehaviour : Component {}
    public enum LightType { Spot, Directional }
    public class Light : Component
    {
        public LightType type { get; set; }
        public bool useColorTemperature { get; set; }
        public Color color { get; set; }
        public float intensity { get; set; }
    }
    public struct Color
    {
        public float r, g, b;
        public Color(float r, float g, float b) { this.r = r; this.g = g; this.b = b; }
    }
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public float sqrMagnitude { get { return x * x + y * y + z * z; } }
        public static Vector3 operator /(Vector3 a, float d) { return new Vector3(a.x / d, a.y / d, a.z / d); }
    }
    public struct Mathf
    {
        public const float PI = (float)Math.PI;
        public static float Max(float a, float b) { return Math.Max(a, b); }
        public static int Max(int a, int b) { return Math.Max(a, b); }
        public static float LinearToGammaSpace(float value)
        {
            return (float)(value <= 0.0031308 ? 12.92 * value : 1.055 * Math.Pow(value, 1 / 2.4) - 0.055);
        }
    }
    public static class Debug { public static void Log(object message) {} }
    public class Shader : Object { public static Shader Find(string name) { return new Shader(); } }
    public class Material : Object
    {
        public Material(Shader shader) {}
        public Texture texture;
        public void SetTexture(string name, Texture value) { texture = value; }
    }
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum TextureFormat { RGBAHalf = 17, BC6H = 24 }
    public enum CubemapFace { PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ }
    public class Texture : Object
    {
        public int mipmapCount { get; protected set; }
        public FilterMode filterMode { get; set; }
        // Of the bytes that have not been taken.
        public int rest;
    }
    public sealed class Cubemap : Texture
    {
        readonly Func<int, int> bytesOf;
        public Cubemap(int width, TextureFormat textureFormat, bool mipChain)
        {
            mipmapCount = mipChain ? Convert.ToString(width, 2).Length : 1;
            bool hasBlocks = textureFormat == TextureFormat.BC6H;
            bytesOf = mip => (int)(hasBlocks ? Math.Pow(Math.Max(width >> mip, 4), 2) : 8 * Math.Pow(width >> mip, 2));
        }
        public void SetPixelData<T>(T[] data, int mipLevel, CubemapFace face, int sourceDataStartIndex = 0)
        {
            rest = data.Length - sourceDataStartIndex - bytesOf(mipLevel);
        }
        public void Apply(bool updateMipmaps = true, bool makeNoLongerReadable = false) {}
    }
    public sealed class RenderSettings
    {
        public static Rendering.AmbientMode ambientMode { get; set; }
        public static Rendering.SphericalHarmonicsL2 ambientProbe { get; set; }
        public static Rendering.DefaultReflectionMode defaultReflectionMode { get; set; }
        public static Texture customReflectionTexture { get; set; }
        public static float reflectionIntensity { get; set; }
        public static Material skybox { get; set; }
        public static Light sun { get; set; }
    }
}

namespace UnityEngine.SceneManagement { public struct Scene {} }

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Skybox = 0, Custom = 4 }
    public enum DefaultReflectionMode { Skybox, Custom }
    public class RenderPipelineAsset : Object {}
    public class UniversalRenderPipelineAsset : RenderPipelineAsset {}
    public class HDRenderPipelineAsset : RenderPipelineAsset {}
    public sealed class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline { get; set; }
        public static bool lightsUseLinearIntensity { get; set; }
    }
    public struct SphericalHarmonicsL2
    {
        float[,] values;
        public float this[int rgb, int coefficient]
        {
            get { return values[rgb, coefficient]; }
            set { (values = values ?? new float[3, 9])[rgb, coefficient] = value; }
        }
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public sealed class MenuItem : Attribute { public MenuItem(string itemName) {} }
    public class MonoScript : Object
    {
        public static MonoScript FromMonoBehaviour(MonoBehaviour behaviour) { return new MonoScript(); }
    }
    public static class Undo
    {
        public static void RegisterCreatedObjectUndo(Object objectToUndo, string name) {}
        public static void RecordObjects(Object[] objectsToUndo, string name) {}
    }
    public static class AssetDatabase
    {
        public static string GetAssetPath(Object assetObject) { return Environment.GetCommandLineArgs()[1] + "/Script.cs"; }
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object { return null; }
        public static void CreateAsset(Object asset, string path) {}
    }
}

namespace UnityEditor.SceneManagement
{
    public sealed class EditorSceneManager
    {
        public static bool MarkSceneDirty(UnityEngine.SceneManagement.Scene scene) { return true; }
    }
}

static class Program
{
    static void Print(params float[] values)
    {
        Console.WriteLine(string.Join(" ", values.Select(value => value.ToString("R", System.Globalization.CultureInfo.InvariantCulture))));
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length > 1)
        {
            var pipeline = Type.GetType("UnityEngine.Rendering." + arguments[1] + "RenderPipelineAsset");
            UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline = (UnityEngine.Rendering.RenderPipelineAsset)Activator.CreateInstance(pipeline);
        }
        var methods = typeof(Program).Assembly.GetTypes().SelectMany(type => type.GetMethods());
        methods.Single(method => method.IsDefined(typeof(UnityEditor.MenuItem), false)).Invoke(null, null);

        var sun = UnityEngine.RenderSettings.sun;
        Print(sun.color.r, sun.color.g, sun.color.b);
        Print(sun.transform.forward.x, sun.transform.forward.y, sun.transform.forward.z);
        var reflections = UnityEngine.RenderSettings.customReflectionTexture;
        Print(sun.intensity, reflections.mipmapCount, Math.Abs(reflections.rest) + Math.Abs(UnityEngine.RenderSettings.skybox.texture.rest));
        var probe = UnityEngine.RenderSettings.ambientProbe;
        for (int i = 0; i < 9; i++) Print(probe[0, i], probe[1, i], probe[2, i]);
    }
}
