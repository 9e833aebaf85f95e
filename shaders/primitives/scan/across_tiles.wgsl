// What the workgroups of a scan of integer sums tell one another. All threads call these together:
//
//     fn scan_claim_tile(group, thread) -> u32
//     fn scan_offer(thread, tile, total)                       Thread 0 has the total.
//     fn scan_only_offers() -> bool                            Whether the dispatch ends with that.
//     fn scan_before_tile(group, thread, tile, total) -> u32

#if TWO_PASSES
#import primitives/scan/two_passes
#else
#import primitives/scan/single_pass
#endif
