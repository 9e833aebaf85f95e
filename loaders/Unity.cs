// Lights a Unity scene with the files beside this script. Written by shbake.
//
// The menu GameObject > Light has an entry that sets the scene up. Keep the object that it makes, as
// Unity does not save an ambient probe: this component sets that whenever it is enabled.

using UnityEngine;
using UnityEngine.Rendering;
#if UNITY_EDITOR
using System.IO;
using UnityEditor;
using UnityEditor.SceneManagement;
#endif

namespace Shbake.BakedFolder
{
    [ExecuteAlways]
    public sealed class BakedEnvironment : MonoBehaviour
    {
        // <baked>
        const string SpecularFile = null;
        const string SkyboxFile = null;
        const float Intensity = 1.0f;
        static readonly Vector3[] SunIrradiances = { };
        static readonly Vector3[] SunForwards = { };
        static readonly float[,] Ambient = new float[9, 3];
        // </baked>

        public Cubemap reflections;
        public Material sky;
        public Light[] suns = new Light[SunForwards.Length];

        void OnEnable()
        {
            var probe = new SphericalHarmonicsL2();
            for (int i = 0; i < 9; i++)
                for (int channel = 0; channel < 3; channel++)
                    probe[channel, i] = Ambient[i, channel];
            RenderSettings.ambientMode = AmbientMode.Custom;
            RenderSettings.ambientProbe = probe;
            if (reflections != null)
            {
                RenderSettings.defaultReflectionMode = DefaultReflectionMode.Custom;
                RenderSettings.customReflectionTexture = reflections;
                RenderSettings.reflectionIntensity = 1;
            }
            if (sky != null) RenderSettings.skybox = sky;
            for (int i = 0; i < suns.Length && i < SunForwards.Length; i++)
                if (suns[i] != null) SetSun(suns[i], SunIrradiances[i], SunForwards[i]);
            if (suns.Length > 0 && suns[0] != null) RenderSettings.sun = suns[0];
        }

        static bool IsHdrp
        {
            get
            {
                var pipeline = GraphicsSettings.currentRenderPipeline;
                return pipeline != null && pipeline.GetType().Name.StartsWith("HDRenderPipeline");
            }
        }

        // HDRP takes lux. The others have no exposure, so they get all light divided by the textures'
        // intensity, and an intensity of 1 shows a white surface as white.
        static void SetSun(Light sun, Vector3 irradiance, Vector3 forward)
        {
            Vector3 light = IsHdrp ? irradiance : irradiance / (Mathf.PI * Intensity);
            // By default the built-in pipeline decodes the product of the colour and the intensity.
            bool isLinear = GraphicsSettings.currentRenderPipeline != null || GraphicsSettings.lightsUseLinearIntensity;
            if (!isLinear) light = Encoded(light);
            float peak = Mathf.Max(light.x, Mathf.Max(light.y, light.z));
            Vector3 color = peak == 0 ? light : isLinear ? Encoded(light / peak) : light / peak;
            sun.type = LightType.Directional;
            sun.useColorTemperature = false;
            sun.color = new Color(color.x, color.y, color.z);
            sun.intensity = peak;
            sun.transform.forward = forward;
        }

        static Vector3 Encoded(Vector3 linear)
        {
            return new Vector3(
                Mathf.LinearToGammaSpace(linear.x),
                Mathf.LinearToGammaSpace(linear.y),
                Mathf.LinearToGammaSpace(linear.z));
        }

#if UNITY_EDITOR
        [MenuItem("GameObject/Light/BakedEnvironment")]
        public static void SetUpScene()
        {
            var own = FindAnyObjectByType<BakedEnvironment>();
            if (own == null)
            {
                own = new GameObject("BakedEnvironment").AddComponent<BakedEnvironment>();
                Undo.RegisterCreatedObjectUndo(own.gameObject, "BakedEnvironment");
            }
            string folder = Path.GetDirectoryName(AssetDatabase.GetAssetPath(MonoScript.FromMonoBehaviour(own)));
            own.reflections = LoadCube(folder, SpecularFile);
            Cubemap skybox = LoadCube(folder, SkyboxFile);
            if (skybox != null)
            {
                own.sky = new Material(Shader.Find("Skybox/Cubemap"));
                own.sky.SetTexture("_Tex", skybox);
                AssetDatabase.CreateAsset(own.sky, Path.Combine(folder, "sky.mat"));
            }
            System.Array.Resize(ref own.suns, SunForwards.Length);
            for (int i = 0; i < own.suns.Length; i++)
            {
                // A new scene has a sun already, and two would be too bright.
                foreach (var light in FindObjectsByType<Light>(FindObjectsSortMode.InstanceID))
                    if (i == 0 && light.type == LightType.Directional && own.suns[0] == null) own.suns[0] = light;
                if (own.suns[i] == null)
                {
                    own.suns[i] = new GameObject("Sun " + (i + 1)).AddComponent<Light>();
                    Undo.RegisterCreatedObjectUndo(own.suns[i].gameObject, "BakedEnvironment");
                }
                Undo.RecordObjects(new Object[] { own.suns[i], own.suns[i].transform }, "BakedEnvironment");
            }
            own.OnEnable();
            EditorSceneManager.MarkSceneDirty(own.gameObject.scene);
            if (IsHdrp) Debug.Log("HDRP filters its own sky: give an HDRI Sky the reflections, with a multiplier of " + Intensity);
        }

        // Where the importer has not kept a cube with all its mips, it is made from the file's bytes.
        static Cubemap LoadCube(string folder, string file)
        {
            if (file == null) return null;
            const int HeaderBytes = 148, Bc6h = 95;
            string path = Path.Combine(folder, file);
            byte[] bytes = File.ReadAllBytes(path);
            int size = System.BitConverter.ToInt32(bytes, 12);
            int mips = Mathf.Max(1, System.BitConverter.ToInt32(bytes, 28));
            var cube = AssetDatabase.LoadAssetAtPath<Cubemap>(path);
            if (cube != null && cube.mipmapCount == mips) return cube;

            bool hasBlocks = System.BitConverter.ToInt32(bytes, 128) == Bc6h;
            cube = new Cubemap(size, hasBlocks ? TextureFormat.BC6H : TextureFormat.RGBAHalf, mips > 1);
            cube.filterMode = FilterMode.Trilinear;
            for (int face = 0, start = HeaderBytes; face < 6; face++)
                for (int mip = 0; mip < mips; mip++)
                {
                    cube.SetPixelData(bytes, mip, (CubemapFace)face, start);
                    int side = size >> mip, blocks = (side + 3) / 4;
                    start += hasBlocks ? 16 * blocks * blocks : 8 * side * side;
                }
            cube.Apply(false);
            AssetDatabase.CreateAsset(cube, Path.ChangeExtension(path, "cubemap"));
            return cube;
        }
#endif
    }
}
