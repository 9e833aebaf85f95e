// The loader and the consumer of a scan from one buffer to another.

#import primitives/scan/buffers

fn load(index: u32) -> Element {
    return scan_read(index);
}

fn store(index: u32, value: Element, before: Element) {
    var result = before;
    if scan_inclusive != 0u {
        result = combine(before, value);
    }
    scan_output[index] = result;
}
