// A reduction and a scan across a workgroup, which all of its threads call together:
//
//     fn workgroup_reduce(group, thread, value) -> Element    The total, in thread 0 only.
//     fn workgroup_scan(group, thread, value) -> Scanned

#import <monoid> // Element, identity, combine
#import primitives/workgroup/thread
#const COMMUTATIVE

struct Scanned {
    // The combination of the values of all earlier threads.
    before: Element,
    total: Element,
}

#if SUBGROUPS
#import primitives/workgroup/subgroups
#else
#import primitives/workgroup/shared
#endif
