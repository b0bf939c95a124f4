/* The machine has only RAM. Its start stands in for flash. */
MEMORY
{
    flash (rx)   : ORIGIN = 0x80000000, LENGTH = 248K
    settings (r) : ORIGIN = 0x8003e000, LENGTH = 8K
    ram (rw)     : ORIGIN = 0x80080000, LENGTH = 128K
}
