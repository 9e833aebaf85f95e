## Writes the colour of a white diffuse plane for each normal, under what `recipe.gd` sets up.
extends SceneTree


func _initialize() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(16, 16)
	view.use_hdr_2d = true
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	view.add_child(load("res://recipe.gd").new())

	var material := StandardMaterial3D.new()
	material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	material.metallic_specular = 0.0
	var plane := MeshInstance3D.new()
	plane.mesh = QuadMesh.new()
	plane.material_override = material
	plane.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	plane.position.z = -1.0
	var camera := Camera3D.new()
	camera.fov = 2.0
	camera.add_child(plane)
	view.add_child(camera)

	var colors: Array[Array] = []
	for normal: Array in JSON.parse_string(FileAccess.get_file_as_string("res://normals.json")):
		camera.basis = Basis.looking_at(-Vector3(normal[0], normal[1], normal[2]))
		for frame: int in 3:
			await RenderingServer.frame_post_draw
		var color := view.get_texture().get_image().get_pixel(8, 8)
		colors.append([color.r, color.g, color.b])
	FileAccess.open("res://colors.json", FileAccess.WRITE).store_string(JSON.stringify(colors))
	quit()
