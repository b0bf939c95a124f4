MEMORY
{
    flash (rx)   : ORIGIN = 0x00000000, LENGTH = 248K
    settings (r) : ORIGIN = 0x0003e000, LENGTH = 8K
    ram (rw)     : ORIGIN = 0x20000000, LENGTH = 64K
}
