// Any layout and any number of bands, one texel at a time.

#import <source> // load_texel, map
#import kernels/project/region
#import kernels/project/sums
#if MORE_BANDS
#import kernels/project/more_bands
#else
#import common/sphere/mapping
#endif

// The nine coefficients from `first` on.
fn add_texels(thread: Thread, region: Region, first: u32) -> Element {
    for (var x = region.start.x + thread.index; x < region.end.x; x += WORKGROUP_SIZE) {
        for (var y = region.start.y; y < region.end.y; y++) {
            let radiance = load_texel(region, vec2(x, y));
#if MORE_BANDS
            add_nine_terms(radiance, vec2(x, y), first);
#else
            let covered = mapped_patch(vec2(x, y), map.width, map.texel_area);
            add_light(radiance, radiance, covered.direction, covered.solid_angle);
#endif
        }
    }
#if MORE_BANDS
    return sums_as_element();
#else
    return nine_coefficients();
#endif
}
