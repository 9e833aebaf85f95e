// Times CUB as main.rs times shbake: the same items, and the median of single runs.
// Takes the number of runs and then the counts, and prints "job count seconds" for each.
// It then closes its output, and stays until its input ends.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

static void check(cudaError_t error) {
    if (error != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        std::exit(1);
    }
}

// The same as `item` in jobs.rs.
__global__ void fill(unsigned* items, unsigned* indices, int count) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count) return;
    unsigned word = index;
    word = (word ^ (word >> 16)) * 0x9e3779b1u;
    word = (word ^ (word >> 15)) * 0x9e3779b1u;
    items[index] = word ^ (word >> 16);
    indices[index] = index;
}

struct IsOdd {
    __device__ bool operator()(unsigned item) const { return item % 2 == 1; }
};

struct Bench {
    int runs;
    int count;
    unsigned *keys, *values, *keys_out, *values_out;

    // As in CUB, `job` only reports the size of its scratch memory when it is given none.
    template <class Job>
    void time(const char* name, bool changes_input, Job job) const {
        size_t bytes = 1;
        void* scratch = nullptr;
        check(job(scratch, bytes));
        check(cudaMalloc(&scratch, bytes));
        std::vector<cudaEvent_t> events(2 * runs);
        for (cudaEvent_t& event : events) check(cudaEventCreate(&event));
        for (int run = 0; run < runs; run++) {
            if (run == 0 || changes_input) fill<<<(count + 255) / 256, 256>>>(keys, values, count);
            check(cudaEventRecord(events[2 * run]));
            check(job(scratch, bytes));
            check(cudaEventRecord(events[2 * run + 1]));
        }
        check(cudaDeviceSynchronize());
        std::vector<float> milliseconds(runs);
        for (int run = 0; run < runs; run++) {
            check(cudaEventElapsedTime(&milliseconds[run], events[2 * run], events[2 * run + 1]));
        }
        std::sort(milliseconds.begin(), milliseconds.end());
        std::printf("%s %d %g\n", name, count, milliseconds[runs / 2] / 1e3);
        for (cudaEvent_t event : events) check(cudaEventDestroy(event));
        check(cudaFree(scratch));
    }

    void time_all() const {
        time("copy", false, [&](void*, size_t&) {
            return cudaMemcpyAsync(keys_out, keys, sizeof(unsigned) * count, cudaMemcpyDefault);
        });
        time("reduce", false, [&](void* scratch, size_t& bytes) {
            return cub::DeviceReduce::Sum(scratch, bytes, keys, keys_out, count);
        });
        time("scan", false, [&](void* scratch, size_t& bytes) {
            return cub::DeviceScan::ExclusiveSum(scratch, bytes, keys, keys_out, count);
        });
        time("compact", false, [&](void* scratch, size_t& bytes) {
            return cub::DeviceSelect::If(scratch, bytes, keys, keys_out, values_out, count, IsOdd{});
        });
        time("sort-keys", true, [&](void* scratch, size_t& bytes) {
            cub::DoubleBuffer<unsigned> both_keys(keys, keys_out);
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, both_keys, count);
        });
        time("sort-pairs", true, [&](void* scratch, size_t& bytes) {
            cub::DoubleBuffer<unsigned> both_keys(keys, keys_out), both_values(values, values_out);
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count);
        });
    }
};

int main(int argc, char** argv) {
    for (int argument = 2; argument < argc; argument++) {
        Bench bench{std::atoi(argv[1]), std::atoi(argv[argument])};
        const auto buffers = {&bench.keys, &bench.values, &bench.keys_out, &bench.values_out};
        for (unsigned** buffer : buffers) check(cudaMalloc(buffer, sizeof(unsigned) * bench.count));
        bench.time_all();
        for (unsigned** buffer : buffers) check(cudaFree(*buffer));
    }
    std::fclose(stdout);
    std::getchar();
}
