//! Bakes skies ahead of time, for `AssetMode::Processed`.

use bevy::asset::io::{Reader, Writer};
use bevy::asset::processor::{Process, ProcessContext, ProcessError};
use bevy::asset::{AssetLoader, AsyncWriteExt, LoadContext};
use bevy::prelude::*;

use crate::asset::{SkyIndex, bake, read_all};
use crate::{Sky, SkySettings};

/// Turns a map into its baked textures, so that a game that ships loads those alone.
#[derive(TypePath)]
pub struct SkyProcessor;

impl Process for SkyProcessor {
    type Settings = SkySettings;
    type OutputLoader = ProcessedSkyLoader;

    async fn process(
        &self,
        context: &mut ProcessContext<'_>,
        settings: &SkySettings,
        writer: &mut Writer,
    ) -> Result<SkyIndex, ProcessError> {
        let processed = async {
            let (index, textures) =
                bake(read_all(context.asset_reader()).await?, settings, context.path())?;
            writer.write_all(&textures).await?;
            Ok(index)
        };
        processed.await.map_err(ProcessError::AssetTransformError)
    }
}

/// The index is in the processed asset's `.meta` file.
#[derive(TypePath)]
pub struct ProcessedSkyLoader;

impl AssetLoader for ProcessedSkyLoader {
    type Asset = Sky;
    type Settings = SkyIndex;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        index: &SkyIndex,
        context: &mut LoadContext<'_>,
    ) -> Result<Sky> {
        index.sky(&read_all(reader).await?, context)
    }
}
