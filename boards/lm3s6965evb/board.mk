lm3s6965evb_TOOLS := arm-none-eabi-
lm3s6965evb_CPU := -mcpu=cortex-m3 -mthumb
# Most 16-bit instructions cannot name the high registers.
lm3s6965evb_SMALLER := $(addprefix -ffixed-,r8 r9 r10 r11) -mbranch-cost=3
lm3s6965evb_CLANG := --target=thumbv7m-none-eabi -isystem /usr/lib/picolibc/arm-none-eabi/include
lm3s6965evb_PACKAGES := gcc-arm-none-eabi picolibc-arm-none-eabi
lm3s6965evb_QEMU_PACKAGE := qemu-system-arm
lm3s6965evb_QEMU := qemu-system-arm -M lm3s6965evb -net nic,netdev=wire
lm3s6965evb_QEMU_ENTROPY := -semihosting-config enable=on,target=native
