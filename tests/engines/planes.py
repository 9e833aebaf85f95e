"""Writes the colour of a white diffuse plane for each normal, under what `recipe.py` sets up."""

import json
import runpy
from pathlib import Path

import bpy
import mathutils


def set_up() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    runpy.run_path("recipe.py")
    # A second run, from the text editor, must not add a second sun.
    text = bpy.data.texts.load(str(Path("sky/environment.py").resolve()))
    with bpy.context.temp_override(edit_text=text):
        bpy.ops.text.run_script()

    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 256
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.render.resolution_x = scene.render.resolution_y = 16
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(Path("plane.exr").resolve())

    material = bpy.data.materials.new("white")
    diffuse = material.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = (1, 1, 1, 1)
    surface = material.node_tree.nodes["Material Output"].inputs["Surface"]
    material.node_tree.links.new(diffuse.outputs[0], surface)
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, -1))
    bpy.context.object.parent = scene.camera
    bpy.context.object.data.materials.append(material)


def color_of_plane(normal: list[float]) -> list[float]:
    scene = bpy.context.scene
    scene.camera.rotation_euler = mathutils.Vector(normal).to_track_quat("Z", "Y").to_euler()
    bpy.ops.render.render(write_still=True)
    pixels = list(bpy.data.images.load(scene.render.filepath).pixels)
    return [4 * sum(pixels[channel::4]) / len(pixels) for channel in range(3)]


set_up()
normals = json.loads(Path("normals.json").read_text())
Path("colors.json").write_text(json.dumps([color_of_plane(normal) for normal in normals]))
