//! The tests that `scripts/test-slow` runs, and that otherwise count as ignored.

use crate::support::Trial;

/// How their names start and end.
const SLOW: &[(&str, &str)] = &[
    // Engines, and builds of other crates.
    ("embed::c_api::the_documented_command", ""),
    ("embed::crates::", ""),
    ("engines::desktop::", ""),
    ("engines::validators::every_ktx2", ""),
    ("engines::web::", ""),
    ("export::renders::", ""),
    ("level::volumes::engines_", ""),
    ("ibl::filament::the_filter_is_no_worse_than_cmgen", ""),
    ("ibl::loaders::bevy_", ""),
    ("read::converted::by_the_ktx_tools", ""),
    ("systems::", ""),
    // Sweeps over the real maps.
    ("bake::corpus::every_map_matches_its_reference", "::gpu_no_subgroups"),
    ("export::flags::deringing_mends_every_real_map", ""),
    ("ibl::astc::every_texture_of_the_corpus", ""),
    ("ibl::curves::real_maps", ""),
    ("ibl::bc6h::every_texture_of_the_corpus", ""),
    ("ibl::convolution::real_maps_match_brute_force", "::gpu"),
    ("ibl::convolution::the_engines_own", "::gpu"),
    ("lights::median_cut::real_maps", "::gpu"),
    ("lights::sun::real_suns", "::gpu"),
    ("probes::reflections::real_maps", ""),
    ("probes::suns::every_real_map", ""),
    // Large maps.
    ("read::damage::an_endless_pipe", ""),
    ("convert::files::a_result_made_in_parts", ""),
    ("ibl::memory::an_8k_map", ""),
    // Sweeps over shader variants, each of which takes a software driver seconds to compile.
    ("bake::closed_forms::noise_in_every_layout", "::gpu"),
    ("bake::closed_forms::noise_in_every_layout", "::gpu_no_subgroups"),
    ("bake::edits::", "::gpu"),
    ("bake::texel_values::", "::gpu_no_subgroups"),
    ("convert::filter::a_", "::gpu"),
    ("convert::filter::every_layout", "::gpu"),
    ("ibl::convolution::a_blurred_skybox", "::gpu"),
    ("ibl::stream::edits_reach", "::gpu"),
    ("ibl::stream::progress", "::gpu"),
    ("ibl::convolution::a_sun_leaves_a_smooth_lobe_in_every_layout", "::gpu"),
    ("lights::", "::gpu_no_subgroups"),
    ("lights::commands::every_command_repeats_to_the_byte", "::gpu"),
    ("lights::statistics::figures_match_a_full_sort", "::gpu"),
    ("lights::statistics::percentiles_are_exact", "::gpu"),
    ("read::arrangements::", "::gpu_no_subgroups"),
    ("read::same_light::", "::gpu_no_subgroups"),
];

pub fn mark(trials: Vec<Trial>) -> Vec<Trial> {
    let fits = |trial: &Trial, (start, end): &(&str, &str)| {
        trial.name().starts_with(start) && trial.name().ends_with(end)
    };
    if cfg!(all(feature = "cli", feature = "gpu")) {
        let unused = SLOW.iter().find(|name| !trials.iter().any(|trial| fits(trial, name)));
        assert_eq!(unused, None, "no test has this name");
    }
    let mark = |trial: Trial| match SLOW.iter().any(|name| fits(&trial, name)) {
        true => trial.with_kind("slow").with_ignored_flag(true),
        false => trial,
    };
    trials.into_iter().map(mark).collect()
}
