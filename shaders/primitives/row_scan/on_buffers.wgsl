// The loader and the consumer of a row scan from one buffer to another. The host never sees the
// rectangles, so cells past the end of the buffers are dealt with here.

#import primitives/row_scan/types
#import primitives/scan/buffers

fn load(cell: Cell) -> Element {
    var value = identity();
    if cell.index < arrayLength(&scan_output) {
        value = scan_read(cell.index);
    }
    return value;
}

fn store(cell: Cell, value: Element, before: Element) {
    var result = before;
    if scan_inclusive != 0u {
        result = combine(before, value);
    }
    if cell.index < arrayLength(&scan_output) {
        scan_output[cell.index] = result;
    }
}
