"""Bakes the world of Blender's scene, whatever its nodes are, and moves its sun to a lamp.

Install the wheel into Blender's Python, and run this in the text editor. The harmonics go to the
world's custom property `sh9`. The sky is replaced by one without the sun, so that nothing is lit
twice, and the old world stays in the file. A second run starts from that one again.
"""

import math
import tempfile
from pathlib import Path

import bpy
import mathutils
import numpy as np
from numpy.typing import NDArray

import shbake

WIDTH = 2048
NAME = "shbake"


def render_panorama(world: bpy.types.World) -> NDArray[np.float32]:
    """The world alone, as the image of an environment texture would hold it."""
    scene = bpy.data.scenes.new(NAME)
    camera = bpy.data.cameras.new(NAME)
    camera.type, camera.panorama_type = "PANO", "EQUIRECTANGULAR"
    scene.world, scene.camera = world, bpy.data.objects.new(NAME, camera)
    scene.collection.objects.link(scene.camera)
    # The middle of a panorama is +X.
    scene.camera.rotation_euler = (math.pi / 2, 0, -math.pi / 2)
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.filter_width = 8, 1.0
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, WIDTH // 2
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "world.exr"))
        bpy.ops.render.render(write_still=True, scene=scene.name)
        texels = shbake.convert(scene.render.filepath, to="panorama")
    bpy.data.batch_remove([scene.camera, camera, scene])
    return texels


def world_of(texels: NDArray[np.float32]) -> bpy.types.World:
    height, width, _ = texels.shape
    image = bpy.data.images.new(NAME, width, height, float_buffer=True)
    # Blender's rows run from the bottom, and have alpha.
    image.pixels.foreach_set(np.insert(texels[::-1], 3, 1, axis=2).ravel())
    image.file_format = "OPEN_EXR"
    image.pack()
    world = bpy.data.worlds.new(NAME)
    if world.node_tree is None:
        world.use_nodes = True
    texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = image
    background = next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
    world.node_tree.links.new(texture.outputs[0], background.inputs[0])
    return world


def add_lamp(scene: bpy.types.Scene, sun: shbake.Light) -> None:
    light = bpy.data.lights.new(NAME, "SUN")
    light[NAME] = True
    light.color, light.energy = sun.color, sun.intensity
    light.angle = 2 * math.radians(sun.angular_radius_degrees)
    lamp = bpy.data.objects.new(NAME, light)
    lamp.rotation_euler = mathutils.Vector(sun.direction).to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(lamp)


def bake_world(scene: bpy.types.Scene) -> None:
    if scene.world is None:
        raise RuntimeError("the scene has no world; add one first")
    original = scene.world.get(NAME) or scene.world
    texels = render_panorama(original)
    lighting = shbake.bake(texels, for_="blender", extract_sun=True)
    bpy.data.batch_remove([lamp for lamp in scene.objects if lamp.data and lamp.data.get(NAME)])
    scene.world = original
    if lighting.sun:
        scene.world = world_of(shbake.convert(texels, to="panorama", extract_sun=True))
        scene.world[NAME] = original
        add_lamp(scene, lighting.sun)
    scene.world["sh9"] = lighting.coefficients.ravel().tolist()


if __name__ == "__main__":
    bake_world(bpy.context.scene)
