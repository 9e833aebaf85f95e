// The buffer of a scan that overwrites its input.

@group(1) @binding(0) var<uniform> scan_inclusive: u32;
@group(1) @binding(1) var<storage, read_write> scan_output: array<Element>;

fn scan_read(index: u32) -> Element {
    return scan_output[index];
}
