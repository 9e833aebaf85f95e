# Bakes each map and each folder of six faces in SKIES to <build>/baked/<name>.sh9.
#
#   cmake -G Ninja -B build -DSKIES=path/to/skies
#   ninja -C build

cmake_minimum_required(VERSION 3.21)
project(baked_skies NONE)

find_program(SHBAKE shbake REQUIRED)
set(SKIES "${CMAKE_CURRENT_SOURCE_DIR}/../../assets" CACHE PATH "The folder of maps")

# Further arguments are shbake's flags.
function(shbake_bake output input)
  # The CPU gives the same bytes on every machine, which a build cache needs. The depfile names
  # each face of a folder.
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${SHBAKE}" "${input}" --device cpu -o "${output}" --depfile "${output}.d" ${ARGN}
    DEPENDS "${SHBAKE}"
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

file(GLOB inputs CONFIGURE_DEPENDS "${SKIES}/*")
foreach(input IN LISTS inputs)
  if(IS_DIRECTORY "${input}" OR input MATCHES "\\.(exr|hdr)$")
    cmake_path(GET input FILENAME name)
    if(NOT IS_DIRECTORY "${input}")
      cmake_path(GET input STEM LAST_ONLY name)
    endif()
    set(output "${CMAKE_CURRENT_BINARY_DIR}/baked/${name}.sh9")
    shbake_bake("${output}" "${input}")
    list(APPEND outputs "${output}")
  endif()
endforeach()
add_custom_target(skies ALL DEPENDS ${outputs})
