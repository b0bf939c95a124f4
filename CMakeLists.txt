# The library, for projects that build with CMake; docs/containers.md shows how.
#
#   un::un     the library and BearSSL, with the POSIX port if UN_POSIX is on
#   un::lwip   the same, and compiles the lwIP port as part of your target, with your lwipopts.h
cmake_minimum_required(VERSION 3.18)

file(STRINGS include/un/config.h version REGEX "^#define UN_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(un VERSION ${version} LANGUAGES C)

option(UN_POSIX "Build the POSIX port, with Mozilla's roots" ${UNIX})
set(UN_BEARSSL_DIR "" CACHE PATH "Your own copy of BearSSL's source")
set(UN_JSMN_DIR "" CACHE PATH "Your own copy of jsmn")
set(UN_MOZILLA_ROOTS_DIR "" CACHE PATH "A directory of *.crt files, for the POSIX port")
set(UN_HOST_CC cc CACHE STRING "The compiler of the tools that run during the build")

set(source_list "${PROJECT_SOURCE_DIR}/mk/embed/sources.mk")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source_list}")
file(STRINGS "${source_list}" assignments REGEX "^UN_")
foreach(assignment IN LISTS assignments)
    string(REGEX MATCH "^([A-Z_]+) := (.*)" assignment "${assignment}")
    string(REPLACE " " ";" ${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

function(un_glob result root)
    list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
    file(GLOB files CONFIGURE_DEPENDS ${patterns})
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Sets the variable `name` to your copy, else the source tarball's, else one fetched from Debian.
function(un_find_source name landmark)
    string(TOUPPER "UN_${name}" option)
    set(deps "${PROJECT_BINARY_DIR}/deps")
    if(${option}_DIR)
        set(directory "${${option}_DIR}")
    elseif(EXISTS "${PROJECT_SOURCE_DIR}/deps/${name}")
        set(directory "${PROJECT_SOURCE_DIR}/deps/${name}")
    else()
        set(directory "${deps}/${name}")
        if(NOT EXISTS "${directory}.mk")
            file(MAKE_DIRECTORY "${deps}")
            execute_process(RESULT_VARIABLE failed COMMAND
                "${PROJECT_SOURCE_DIR}/mk/fetch-source.sh" ${name} ${${option}_RELEASE} "${deps}")
            if(failed)
                message(FATAL_ERROR "Could not fetch ${name}. In CMake, set ${option}_DIR.")
            endif()
            file(TOUCH "${directory}.mk")
        endif()
    endif()
    if(NOT EXISTS "${directory}/${landmark}")
        message(FATAL_ERROR "${option}_DIR must hold the source of ${name}, but ${directory} has "
            "no ${landmark}.")
    endif()
    set(${name} "${directory}" PARENT_SCOPE)
endfunction()

un_find_source(bearssl inc/bearssl.h)
un_find_source(jsmn jsmn.h)

set(generated "${PROJECT_BINARY_DIR}/generated")
list(GET UN_SUPERVISOR_FILES 0 embed)
un_glob(sources "${PROJECT_SOURCE_DIR}" ${UN_SUPERVISOR_FILES})
add_custom_command(OUTPUT "${generated}/supervisor.inc" DEPENDS ${sources}
    COMMAND "${PROJECT_SOURCE_DIR}/${embed}" "${generated}/supervisor.inc" VERBATIM)

# Its objects join ours in one archive, since with the POSIX port each calls the other.
un_glob(sources "${bearssl}" ${UN_BEARSSL_FILES})
add_library(un_bearssl OBJECT ${sources})
target_include_directories(un_bearssl PRIVATE "${bearssl}/inc" "${bearssl}/src")
target_compile_definitions(un_bearssl PRIVATE ${UN_BEARSSL_DEFINES})

un_glob(sources "${PROJECT_SOURCE_DIR}" ${UN_CORE_FILES})
add_library(un STATIC ${sources} "${generated}/supervisor.inc" $<TARGET_OBJECTS:un_bearssl>)
add_library(un::un ALIAS un)
target_include_directories(un PUBLIC include PRIVATE src "${generated}")
target_include_directories(un SYSTEM PUBLIC "${bearssl}/inc" PRIVATE "${jsmn}")

set_target_properties(un un_bearssl PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # One section for each function and object lets the linker drop what is not used.
    target_compile_options(un PRIVATE -ffunction-sections -fdata-sections)
    target_compile_options(un_bearssl PRIVATE -ffunction-sections -fdata-sections -w)
endif()

if(UN_POSIX)
    # Our Makefile packs the roots, with tools that it builds for this machine. It cannot take a
    # path with a space, so it is given links.
    set(tools "${PROJECT_BINARY_DIR}/tools")
    file(MAKE_DIRECTORY "${tools}/deps")
    foreach(name include mk port src)
        file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${name}" "${tools}/${name}" SYMBOLIC)
    endforeach()
    file(CREATE_LINK "${bearssl}" "${tools}/bearssl" SYMBOLIC)
    file(CREATE_LINK "${jsmn}" "${tools}/jsmn" SYMBOLIC)
    foreach(roots "${PROJECT_SOURCE_DIR}/deps/mozilla" "${UN_MOZILLA_ROOTS_DIR}")
        if(IS_DIRECTORY "${roots}")
            file(CREATE_LINK "${roots}" "${tools}/deps/mozilla" SYMBOLIC)
        elseif(roots AND roots STREQUAL UN_MOZILLA_ROOTS_DIR)
            message(FATAL_ERROR "UN_MOZILLA_ROOTS_DIR must be a directory, and ${roots} is none.")
        endif()
    endforeach()

    find_program(UN_GNU_MAKE NAMES gmake make REQUIRED NO_CMAKE_FIND_ROOT_PATH)
    set(packed_roots "${tools}/build/generated/packed_roots.inc")
    add_custom_command(OUTPUT "${packed_roots}" WORKING_DIRECTORY "${tools}" VERBATIM
        DEPENDS "${PROJECT_SOURCE_DIR}/mk/pack_roots.c"
        COMMAND env -i "PATH=$ENV{PATH}" "${UN_GNU_MAKE}" -f "${PROJECT_SOURCE_DIR}/Makefile"
            "CC=${UN_HOST_CC}" CFLAGS=-O0 COMMON_FLAGS=-std=c99 WERROR= BUILD_PACKAGES=
            BEARSSL_DIR=bearssl JSMN_DIR=jsmn build/generated/packed_roots.inc)

    un_glob(sources "${PROJECT_SOURCE_DIR}" ${UN_POSIX_FILES})
    target_sources(un PRIVATE ${sources} "${packed_roots}")
    target_include_directories(un PRIVATE port "${tools}/build/generated")
    target_compile_definitions(un PRIVATE _GNU_SOURCE)
    set_source_files_properties("${bearssl}/${UN_MONTYMUL_FILE}" PROPERTIES
        COMPILE_OPTIONS ${UN_MONTYMUL_RENAME})
    set_target_properties(un un_bearssl PROPERTIES POSITION_INDEPENDENT_CODE ON)
else()
    # The start of the day, so that configuring again does not compile everything again.
    string(TIMESTAMP now "%s" UTC)
    math(EXPR today "${now} / 86400 * 86400")
    target_compile_definitions(un PUBLIC UN_BUILD_TIME=${today}U)
endif()

un_glob(sources "${PROJECT_SOURCE_DIR}" ${UN_LWIP_FILES})
add_library(un_lwip INTERFACE)
add_library(un::lwip ALIAS un_lwip)
target_sources(un_lwip INTERFACE ${sources})
target_link_libraries(un_lwip INTERFACE un)
