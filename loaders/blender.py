"""Lights Blender's scene with the sky beside this script, and with its sun. Written by shbake."""

from pathlib import Path

import bpy
import mathutils

# <baked>
SKY: str = "skybox.hdr"
INTENSITY: float = 1.0
SUN_COLOR: tuple[float, float, float] = (1.0, 1.0, 1.0)
SUN_STRENGTH: float = 0.0
SUN_ANGLE: float = 0.0
TOWARD_SUN: tuple[float, float, float] = (0.0, 0.0, 1.0)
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


def set_up_sun() -> None:
    if old := bpy.data.lights.get(SUN_NAME):
        bpy.data.lights.remove(old)
    if SUN_STRENGTH == 0.0:
        return
    light = bpy.data.lights.new(SUN_NAME, "SUN")
    light.color, light.energy, light.angle = SUN_COLOR, SUN_STRENGTH, SUN_ANGLE
    sun = bpy.data.objects.new(SUN_NAME, light)
    sun.rotation_euler = mathutils.Vector(TOWARD_SUN).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(sun)


set_up_world()
set_up_sun()
