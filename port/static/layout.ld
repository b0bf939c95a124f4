/* The static `un` in memory. mk/pack_data.c stores the second segment compressed at the end of the
 * first, and unpack.c expands it. As linked, the program runs too, with nothing to expand. */
ENTRY(_start)

PHDRS
{
    code PT_LOAD FILEHDR PHDRS FLAGS(5);
    data PT_LOAD FLAGS(6);
    stack PT_GNU_STACK FLAGS(6);
}

SECTIONS
{
    . = 0x400000 + SIZEOF_HEADERS;
    .init : { KEEP(*(SORT_NONE(.init))) } :code
    .fini : { KEEP(*(SORT_NONE(.fini))) } :code
    .text : { *(.text .text.*) } :code
    /* Keys do not compress. */
    .roots : { *(.rodata.packed_roots*) } :code
    .packed : { un_packed_data = .; SHORT(0) } :code

    . = 0x600000;
    .rodata : {
        un_constants_start = .;
        *(.rodata .rodata.* .data.rel.ro*)
    } :data
    .init_array : {
        PROVIDE_HIDDEN(__init_array_start = .);
        KEEP(*(.init_array*))
        PROVIDE_HIDDEN(__init_array_end = .);
    } :data
    .got : { *(.got .got.plt) } :data
    .data : ALIGN(CONSTANT(MAXPAGESIZE)) {
        un_constants_end = .;
        *(.data .data.*)
    } :data
    .bss : { *(.bss .bss.* COMMON) } :data

    /DISCARD/ : { *(.eh_frame .fini_array* .note.*) }
}
