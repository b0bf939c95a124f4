/* The layout of every image. A board's memory.ld names the regions flash, settings and ram. */
INCLUDE memory.ld

PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }

SECTIONS
{
    .text : {
        KEEP(*(.reset))
        *(.text .text.*)
        *(SORT_BY_ALIGNMENT(.rodata*) SORT_BY_ALIGNMENT(.srodata*))
        . = ALIGN(4);
    } >flash :code

    /* Lowest, so that an overflow leaves RAM instead of overwriting it. */
    .stack (NOLOAD) : {
        stack_bottom = .;
        . += 8K;
        stack_top = .;
    } >ram :NONE

    .retained (NOLOAD) : { *(.retained) } >ram :NONE
    .bss (NOLOAD) : { *(SORT_BY_ALIGNMENT(.sbss*) SORT_BY_ALIGNMENT(.bss*)) } >ram :NONE
    .data : ALIGN(4) { *(.sdata* .data*) } >ram AT>flash :data

    /DISCARD/ : { *(.ARM.exidx* .eh_frame*) }
}

data_source = LOADADDR(.data);
data_start = ADDR(.data);
data_size = SIZEOF(.data);
bss_start = ADDR(.bss);
bss_size = SIZEOF(.bss);
settings = ORIGIN(settings);
