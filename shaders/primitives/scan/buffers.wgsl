// The buffers of a scan or a row scan that is not fused.

#import <monoid> // Element

@group(1) @binding(0) var<uniform> scan_inclusive: u32;
@group(1) @binding(1) var<storage, read_write> scan_output: array<Element>;
#if !IN_PLACE
@group(1) @binding(2) var<storage, read> scan_input: array<Element>;
#endif

fn scan_read(index: u32) -> Element {
#if IN_PLACE
    return scan_output[index];
#else
    return scan_input[index];
#endif
}
