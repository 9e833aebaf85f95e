// Turns each pass's counts into the position of each digit's first key. One workgroup a pass.

#import primitives/sort/digits

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let index = group.id.x * RADIX + thread.index;
    let scanned = workgroup_scan(group, thread, atomicLoad(&totals.digits[index]));
    atomicStore(&totals.digits[index], scanned.before);
}
