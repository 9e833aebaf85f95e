"""Runs the Blender example on a sky whose light is known. It needs the `bpy` wheel."""

import math
import runpy
from pathlib import Path

import bpy
import mathutils
import numpy as np

SKY, SUN, RADIUS = 0.5, 2000.0, math.radians(2)
TOWARD = mathutils.Vector((0.48, -0.64, 0.6))
EXAMPLE = Path(__file__).parents[1] / "examples/blender_world.py"

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.world = bpy.data.worlds.new("sky and disc")
nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
dot, disc, level = (nodes.new(f"ShaderNode{kind}Math") for kind in ["Vector", "", ""])
dot.operation, disc.operation, level.operation = "DOT_PRODUCT", "GREATER_THAN", "MULTIPLY_ADD"
dot.inputs[1].default_value, disc.inputs[1].default_value = TOWARD, math.cos(RADIUS)
level.inputs[1].default_value, level.inputs[2].default_value = SUN, SKY
links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], dot.inputs[0])
links.new(dot.outputs["Value"], disc.inputs[0])
links.new(disc.outputs[0], level.inputs[0])
links.new(level.outputs[0], nodes["Background"].inputs[0])

for _ in range(2):
    runpy.run_path(str(EXAMPLE), run_name="__main__")

(lamp,) = scene.objects
toward = lamp.rotation_euler.to_matrix() @ mathutils.Vector((0, 0, 1))
assert math.degrees(toward.angle(TOWARD)) < 0.1, toward
np.testing.assert_allclose(lamp.data.energy, SUN * math.pi * math.sin(RADIUS) ** 2, rtol=0.01)
np.testing.assert_allclose(scene.world["sh9"][:3], SKY * 2 * math.sqrt(math.pi), rtol=0.01)
(texture,) = (node for node in scene.world.node_tree.nodes if node.type == "TEX_ENVIRONMENT")
assert max(texture.image.pixels[:][::4]) < 1.1 * SKY
print(f"The lamp is {math.degrees(toward.angle(TOWARD)):.3f}° off, with {lamp.data.energy:.3f}.")
