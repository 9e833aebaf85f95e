//! Opens a KTX2 or DDS file with Bevy's image loader. Prints a line that describes the texture, and
//! then its bytes: every mip of one face, then of the next.

use std::io::Write;

use bevy_image::{CompressedImageFormats, Image, ImageSampler, ImageType};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give a file")?;
    let (_, extension) = path.rsplit_once('.').ok_or("the file has no extension")?;
    let image = Image::from_buffer(
        &std::fs::read(&path)?,
        ImageType::Extension(extension),
        CompressedImageFormats::all(),
        true,
        ImageSampler::Default,
        Default::default(),
    )?;
    let texture = &image.texture_descriptor;
    let view = image.texture_view_descriptor.as_ref().and_then(|view| view.dimension);
    println!(
        "{:?} {} {} {} {} {view:?} {:?}",
        texture.format,
        texture.size.width,
        texture.size.height,
        texture.size.depth_or_array_layers,
        texture.mip_level_count,
        image.data_order,
    );
    Ok(std::io::stdout().write_all(&image.data.ok_or("no data")?)?)
}
