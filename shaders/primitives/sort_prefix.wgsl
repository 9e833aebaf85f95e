// Turns each pass's counts into the position of each digit's first key. One workgroup a pass.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    let index = thread.group * RADIX + thread.index;
    let scanned = workgroup_scan(thread, atomicLoad(&totals.digits[index]));
    atomicStore(&totals.digits[index], scanned.before);
}
