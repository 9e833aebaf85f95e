// The buffers of a scan that is not fused.

@group(1) @binding(0) var<uniform> scan_inclusive: u32;
@group(1) @binding(1) var<storage, read_write> scan_output: array<Element>;
@group(1) @binding(2) var<storage, read> scan_input: array<Element>;

fn scan_read(index: u32) -> Element {
    return scan_input[index];
}
