/* Usage: pack_data <LINKED >PACKED
 * Keeps only the segments of a program linked by port/static/layout.ld, and compresses its data. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "static/expand.h"

enum {
    FILE_MAX = 1 << 24,
    DATA_MAX = 1 << 19,
    MATCH_MAX = UN_PACK_MATCH_MIN + UN_PACK_MATCH + 254,
    CANDIDATES_MAX = 2000,
    EMPTY_PACKED_SIZE = 2
};

/* For each place in the data, the cheapest way on from it: a match, or with length 0 a literal. */
static struct {
    size_t previous; /* 1 + the last earlier place that starts with the same two bytes, or 0 */
    size_t cost, length, distance;
} plan[DATA_MAX + 1];

static uint8_t packed[2 * DATA_MAX];
static size_t packed_size;

static void require(int condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "pack_data: %s\n", complaint);
        exit(1);
    }
}

/* Nearer candidates come first, so each is weighed only for the lengths that it adds. */
static void weigh_matches(const uint8_t *data, size_t size, size_t at)
{
    size_t limit = size - at < MATCH_MAX ? size - at : MATCH_MAX;
    size_t weighed = UN_PACK_MATCH_MIN - 1;
    size_t from = plan[at].previous;

    for (int tries = 0; from-- && at - from <= UINT16_MAX && tries < CANDIDATES_MAX; tries++) {
        while (weighed < limit && data[from + weighed] == data[at + weighed] &&
               memcmp(data + from, data + at, weighed) == 0) {
            size_t length = ++weighed;
            size_t cost = plan[at + length].cost + 2 + (at - from > UINT8_MAX) +
                          (length >= UN_PACK_MATCH_MIN + UN_PACK_MATCH);

            if (cost <= plan[at].cost) {
                plan[at].cost = cost;
                plan[at].length = length;
                plan[at].distance = at - from;
            }
        }
        from = plan[from].previous;
    }
}

static void make_plan(const uint8_t *data, size_t size)
{
    static size_t latest[1 << 16];

    for (size_t at = 0; at + 1 < size; at++) {
        size_t *slot = &latest[data[at] << 8 | data[at + 1]];

        plan[at].previous = *slot;
        *slot = at + 1;
    }
    for (size_t at = size; at-- > 0;) {
        plan[at].cost = plan[at + 1].cost + 1;
        weigh_matches(data, size, at);
    }
}

static void put(size_t byte)
{
    packed[packed_size++] = (uint8_t)byte;
}

static size_t capped(size_t count, size_t cap)
{
    return count < cap ? count : cap;
}

static void put_excess(size_t count, size_t all_ones)
{
    for (size_t said = all_ones; said <= count; said += UINT8_MAX) {
        put(capped(count - said, UINT8_MAX));
    }
}

static void put_step(const uint8_t *literals, size_t count, size_t length, size_t distance)
{
    size_t match = distance ? length - UN_PACK_MATCH_MIN : 0;

    put((distance > UINT8_MAX ? UN_PACK_FAR : 0) | capped(count, UN_PACK_LITERALS) << 4 |
        capped(match, UN_PACK_MATCH));
    put_excess(count, UN_PACK_LITERALS);
    while (count--) {
        put(*literals++);
    }
    put(distance);
    if (distance > UINT8_MAX) {
        put(distance >> 8);
    }
    put_excess(match, UN_PACK_MATCH);
}

static void pack(const uint8_t *data, size_t size)
{
    static uint8_t expanded[DATA_MAX];
    size_t done = 0;

    make_plan(data, size);
    for (size_t at = 0; at < size; at = at < done ? done : at + 1) {
        if (plan[at].length) {
            put_step(data + done, at - done, plan[at].length, plan[at].distance);
            done = at + plan[at].length;
        }
    }
    put_step(data + done, size - done, 0, 0);

    un_expand(expanded, packed);
    require(memcmp(expanded, data, size) == 0, "the data does not expand to what it was");
}

int main(void)
{
    static union {
        struct {
            Elf64_Ehdr file;
            Elf64_Phdr code, data;
        } head;
        uint8_t bytes[FILE_MAX];
    } program;
    Elf64_Ehdr *file = &program.head.file;
    Elf64_Phdr *code = &program.head.code;
    Elf64_Phdr *data = &program.head.data;
    size_t size = fread(&program, 1, sizeof program, stdin);

    require(file->e_ident[EI_CLASS] == ELFCLASS64 && file->e_phoff == sizeof *file &&
                code->p_offset == 0 && code->p_filesz <= data->p_offset &&
                data->p_type == PT_LOAD && data->p_offset + data->p_filesz <= size,
            "the input is not a 64-bit program laid out by port/static/layout.ld");
    require(data->p_filesz <= DATA_MAX, "there is too much data");
    pack(program.bytes + data->p_offset, data->p_filesz);

    size_t kept = code->p_filesz - EMPTY_PACKED_SIZE;

    code->p_filesz = code->p_memsz = kept + packed_size;
    data->p_filesz = data->p_offset = 0;
    file->e_shoff = file->e_shnum = file->e_shstrndx = 0;
    fwrite(program.bytes, 1, kept, stdout);
    fwrite(packed, 1, packed_size, stdout);
    require(fflush(stdout) == 0 && !ferror(stdout), "cannot write");
    return 0;
}
