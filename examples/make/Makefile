# Bakes each map and each folder of six faces in SKIES to baked/<name>.sh9.
#
#   make SKIES=path/to/skies

SHBAKE ?= shbake
SKIES ?= ../../assets

maps := $(basename $(wildcard $(SKIES)/*.exr $(SKIES)/*.hdr))
cubes := $(patsubst %/.,%,$(wildcard $(SKIES)/*/.))
outputs := $(patsubst $(SKIES)/%,baked/%.sh9,$(maps) $(cubes))

# The CPU gives the same bytes on every machine, which a build cache needs.
bake = $(SHBAKE) $< --device cpu -o $@ --depfile $@.d

.PHONY: all
all: $(outputs)

baked/%.sh9: $(SKIES)/%.exr
	$(bake)
baked/%.sh9: $(SKIES)/%.hdr
	$(bake)
baked/%.sh9: $(SKIES)/%/.
	$(bake)

# The depfiles name each face. One that has been renamed since then only causes a new bake.
depfiles := $(wildcard $(outputs:=.d))
include $(depfiles)
$(filter $(SKIES)/%,$(foreach depfile,$(depfiles),$(file <$(depfile)))):
