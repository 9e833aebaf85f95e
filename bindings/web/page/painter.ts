// Draws the page's pictures with one WebGL context, and copies each to its own canvas.

import type { Lighting, Mip, Triple } from "shbake";

import fragment from "./picture.frag?raw";
import type { BakedMap } from "./map";

const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
const VIEWS = ["sky", "metal", "harmonics", "truth", "difference"];
const LARGEST_HALF = 65504;

export interface Look {
  yaw: number;
  gain: Triple;
  /** In the quantity "polynomial". */
  lighting: Lighting;
}

export class Painter {
  private readonly gl: WebGL2RenderingContext;
  private readonly program: WebGLProgram;
  private shown?: { map: BakedMap; textures: WebGLTexture[] };

  constructor() {
    const canvas = Object.assign(document.createElement("canvas"), { width: 1024, height: 512 });
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl) throw new Error("This browser has no WebGL 2, so there are no pictures. The exports still work.");
    [this.gl, this.program] = [gl, gl.createProgram()];
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment]] as const) {
      const shader = gl.createShader(kind) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`The pictures cannot be drawn: ${gl.getProgramInfoLog(this.program)}`);
    }
    gl.useProgram(this.program);
  }

  get isLost(): boolean {
    return this.gl.isContextLost();
  }

  draw(map: BakedMap, { yaw, gain, lighting }: Look, canvases: Iterable<HTMLCanvasElement>): void {
    const { gl } = this;
    const at = (name: string) => gl.getUniformLocation(this.program, name);
    const { sun, coefficients } = lighting;
    if (this.shown?.map !== map) this.upload(map);
    gl.uniform1i(at("sky"), 0);
    gl.uniform1i(at("diffuse"), 1);
    gl.uniform1i(at("specular"), sun ? 3 : 2);
    gl.uniform1i(at("roughest"), sun ? 4 : 1);
    gl.uniform1f(at("lastMip"), map.specular.length - 1);
    gl.uniform1f(at("yaw"), (yaw * Math.PI) / 180);
    gl.uniform3fv(at("gain"), gain.map((factor) => factor * map.level));
    gl.uniform3fv(at("rows"), coefficients.flat());
    gl.uniform3fv(at("towardSun"), sun?.direction ?? [0, 1, 0]);
    gl.uniform3fv(at("sunIrradiance"), sun?.irradiance ?? [0, 0, 0]);
    gl.uniform1f(at("sunRadius"), ((sun?.angular_radius_degrees ?? 0) * Math.PI) / 180);
    for (const canvas of canvases) {
      const { width, height, dataset } = canvas;
      gl.uniform1i(at("view"), VIEWS.indexOf(dataset.view ?? (dataset.roughness ? "metal" : "sky")));
      gl.uniform1f(at("roughness"), Number(dataset.roughness ?? 0));
      gl.uniform1f(at("size"), height);
      gl.viewport(0, 0, width, height);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const flat = canvas.getContext("2d");
      flat?.clearRect(0, 0, width, height);
      flat?.drawImage(gl.canvas, 0, gl.canvas.height - height, width, height, 0, 0, width, height);
    }
  }

  /** Half floats can be filtered everywhere. Over the map's level, they hold all that shows. */
  private upload(map: BakedMap): void {
    const { gl } = this;
    const cube = (mips: Mip[], unit: number) => {
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_CUBE_MAP, texture);
      gl.texStorage2D(gl.TEXTURE_CUBE_MAP, mips.length, gl.RGB16F, mips[0].size, mips[0].size);
      gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      mips.forEach(({ size, texels }, mip) => {
        const scaled = texels.map((value) => Math.min(value / map.level, LARGEST_HALF));
        for (let face = 0; face < 6; face++) {
          const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
          gl.texSubImage2D(target, mip, 0, 0, size, size, gl.RGB, gl.FLOAT, scaled, 3 * size * size * face);
        }
      });
      return texture;
    };
    const { sunless } = map;
    this.shown?.textures.forEach((texture) => gl.deleteTexture(texture));
    this.shown = { map, textures: [[map.skybox], [map.diffuse], map.specular, sunless.specular, [sunless.diffuse]].map(cube) };
  }
}
