// Threads share one baker, and each has its own last error. Takes a map and a device, and prints
// the coefficients.

#include <array>
#include <cstdio>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <shbake.h>

using Coefficients = std::array<float, 27>;

static void check(ShbakeStatus status) {
    if (status != SHBAKE_STATUS_OK) throw std::runtime_error(shbake_last_error());
}

static Coefficients bake(const ShbakeBaker *baker, const std::string &map) {
    ShbakeLighting *made = nullptr;
    check(shbake_bake_file(baker, map.c_str(), nullptr, &made));
    const std::shared_ptr<ShbakeLighting> lighting(made, shbake_lighting_free);
    Coefficients rgb{};
    check(shbake_lighting_coefficients(lighting.get(), 0, nullptr, rgb.data(), rgb.size(), nullptr));
    return rgb;
}

static Coefficients fail_then_bake(const ShbakeBaker *baker, const std::string &map, int thread) {
    const std::string absent = "absent-" + std::to_string(thread);
    ShbakeLighting *none = nullptr;
    const ShbakeStatus status = shbake_bake_file(baker, absent.c_str(), nullptr, &none);
    const Coefficients rgb = bake(baker, map);
    if (status != SHBAKE_STATUS_IO || std::string(shbake_last_error()).find(absent) != 0) {
        throw std::logic_error(absent + " was reported as " + shbake_last_error());
    }
    return rgb;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    ShbakeDeviceOptions options{};
    options.size = sizeof options;
    options.device = argv[2];
    options.threads = 2;
    ShbakeBaker *made = nullptr;
    check(shbake_baker_new(&options, &made));
    const std::shared_ptr<ShbakeBaker> baker(made, shbake_baker_free);

    const Coefficients alone = bake(baker.get(), argv[1]);
    std::vector<std::future<Coefficients>> bakes;
    for (int thread = 0; thread < 4; thread++) {
        bakes.push_back(std::async(std::launch::async, fail_then_bake, baker.get(), argv[1], thread));
    }
    for (auto &together : bakes) {
        if (together.get() != alone) throw std::logic_error("a thread's coefficients differ");
    }
    for (const float value : alone) std::printf("%.9g\n", value);
}
