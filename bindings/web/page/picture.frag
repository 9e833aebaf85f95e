#version 300 es
// The sky as a panorama, or one sphere that faces the middle of that panorama.
precision highp float;

const float PI = 3.14159265;
const float ALBEDO = 0.25, REFLECTANCE = 0.6;
const int SKY = 0, METAL = 1, HARMONICS = 2, TRUTH = 3;

uniform int view;
uniform float size, roughness, lastMip;
// The cubes hold the map as it is stored. These two edit it.
uniform float yaw;
uniform vec3 gain;
uniform samplerCube sky, specular, roughest, diffuse;
// The library has edited these. A sun that is left in has no irradiance here.
uniform vec3 rows[9], towardSun, sunIrradiance;
uniform float sunRadius;
out vec4 color;

vec3 edited(samplerCube cube, vec3 d, float mip) {
  float c = cos(yaw), s = sin(yaw);
  return gain * textureLod(cube, vec3(c * d.x - s * d.z, d.y, s * d.x + c * d.z), mip).rgb;
}

vec3 harmonics(vec3 n) {
  vec3 ambient = rows[0] + rows[1] * n.y + rows[2] * n.z + rows[3] * n.x + rows[4] * n.x * n.y
    + rows[5] * n.y * n.z + rows[6] * (3.0 * n.z * n.z - 1.0) + rows[7] * n.x * n.z
    + rows[8] * (n.x * n.x - n.y * n.y);
  return ambient + sunIrradiance * max(dot(n, towardSun), 0.0) / PI;
}

// GGX with the normal and the eye along the reflection, as in the mips, and widened by the sun's disc.
vec3 highlight(vec3 reflected) {
  float alpha = min(roughness * roughness + max(sunRadius, 0.02) / 2.0, 1.0), a2 = alpha * alpha;
  float cosine = dot(reflected, towardSun), d = 1.0 + (a2 - 1.0) * (1.0 + cosine) / 2.0;
  // The lobe's integral runs from 4 for a mirror to 1 for a roughness of 1.
  return sunIrradiance * max(cosine, 0.0) * a2 / (PI * d * d) / (4.0 / (1.0 + 3.0 * pow(alpha, 1.5)));
}

vec3 shown(vec3 light) {
  light = max(light, 0.0);
  vec3 soft = mix(light, 1.0 - 0.16 / (light - 0.2), greaterThan(light, vec3(0.6)));
  return mix(12.92 * soft, 1.055 * pow(soft, vec3(1.0 / 2.4)) - 0.055, greaterThan(soft, vec3(0.0031308)));
}

void main() {
  if (view == SKY) {
    vec2 angles = PI * (gl_FragCoord.xy / size - vec2(1.0, 0.5));
    vec2 around = cos(angles.y) * vec2(cos(angles.x), sin(angles.x));
    color = vec4(shown(edited(sky, vec3(around.x, sin(angles.y), around.y), 0.0)), 1.0);
    return;
  }
  vec2 p = 2.0 * gl_FragCoord.xy / size - 1.0;
  vec3 n = normalize(vec3(sqrt(max(1.0 - dot(p, p), 0.0)), p.y, -p.x));
  vec3 reflected = reflect(vec3(-1.0, 0.0, 0.0), n), truth = edited(diffuse, n, 0.0);
  // At a roughness of 1 the lobe is the cosine, which a diffuse cube holds in more texels than the last mip.
  vec3 metal = roughness < 1.0 ? edited(specular, reflected, roughness * lastMip) : edited(roughest, reflected, 0.0);
  vec3 light = view == METAL ? REFLECTANCE * (metal + highlight(reflected))
    : ALBEDO * (view == HARMONICS ? harmonics(n) : view == TRUTH ? truth : 4.0 * abs(harmonics(n) - truth));
  color = vec4(shown(light), 1.0) * clamp((1.0 - length(p)) * size / 2.0, 0.0, 1.0);
}
