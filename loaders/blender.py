"""Lights Blender's scene with the sky beside this script, and with its suns. Written by shbake."""

from pathlib import Path
from typing import NamedTuple

import bpy
import mathutils


class Sun(NamedTuple):
    color: tuple[float, float, float]
    strength: float
    angle: float
    toward: tuple[float, float, float]


# <baked>
SKY: str = "skybox.hdr"
INTENSITY: float = 1.0
SUNS: list[Sun] = []
# </baked>

# A second run replaces what the first one made, so that no scene gets two suns.
WORLD_NAME = "shbake sky"
SUN_NAME = "shbake sun"


def own_folder() -> Path:
    """In the text editor, `__file__` has only the name of the text."""
    script = Path(__file__)
    text = None if script.is_file() else bpy.data.texts.get(script.name)
    return Path(bpy.path.abspath(text.filepath) if text else script).resolve().parent


def set_up_world() -> None:
    image = bpy.data.images.load(str(own_folder() / SKY), check_existing=True)
    image.reload()
    world = bpy.data.worlds.get(WORLD_NAME) or bpy.data.worlds.new(WORLD_NAME)
    if world.node_tree is None:
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes.clear()
    texture = nodes.new("ShaderNodeTexEnvironment")
    background = nodes.new("ShaderNodeBackground")
    output = nodes.new("ShaderNodeOutputWorld")
    texture.location.x, output.location.x = -320, 220
    texture.image = image
    background.inputs["Strength"].default_value = INTENSITY
    links.new(texture.outputs["Color"], background.inputs["Color"])
    links.new(background.outputs["Background"], output.inputs["Surface"])
    bpy.context.scene.world = world


def set_up_suns() -> None:
    for old in [light for light in bpy.data.lights if light.get("shbake")]:
        bpy.data.lights.remove(old)
    for sun in SUNS:
        light = bpy.data.lights.new(SUN_NAME, "SUN")
        light["shbake"] = True
        light.color, light.energy, light.angle = sun.color, sun.strength, sun.angle
        lamp = bpy.data.objects.new(SUN_NAME, light)
        lamp.rotation_euler = mathutils.Vector(sun.toward).to_track_quat("Z", "Y").to_euler()
        bpy.context.scene.collection.objects.link(lamp)


set_up_world()
set_up_suns()
